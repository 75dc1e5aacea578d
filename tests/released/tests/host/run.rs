//! `dc-run`, as released.
