//! The Dreamcast's SH-4 processor and system bus.

#![no_std]
