//! `dc-build`, as released.
