//! Builds and burns bootable Dreamcast disc images.
