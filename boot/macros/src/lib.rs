//! The attribute macros of dc-boot.
