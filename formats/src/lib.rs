//! Byte layouts that the Dreamcast reads, for reader and writer.

#![no_std]
