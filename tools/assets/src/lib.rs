//! Converts models and images to what the Dreamcast reads.
