//! `dc-formats`, as released.
