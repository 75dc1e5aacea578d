//! Controllers and other devices on the Dreamcast's Maple bus.

#![no_std]
