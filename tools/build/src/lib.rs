//! Drives cargo and rustc to build a package for the Dreamcast.
