//! The Dreamcast's video output and PowerVR2 graphics.

#![no_std]
