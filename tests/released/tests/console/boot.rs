//! `dc-boot`, as released.
