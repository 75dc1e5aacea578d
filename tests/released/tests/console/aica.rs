//! `dc-aica`, as released.
