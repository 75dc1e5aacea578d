//! The Dreamcast's GD-ROM drive and its file system.

#![no_std]
