//! `dc-catalog`, as released.
