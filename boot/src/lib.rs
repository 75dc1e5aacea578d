//! Start-up, heap and panic reports for Dreamcast programs.

#![no_std]
