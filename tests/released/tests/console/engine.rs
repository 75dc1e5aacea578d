//! `dc-engine`, as released.
