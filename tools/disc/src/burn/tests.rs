//! Burning, with a mock in place of the program and the drive.
