//! `dc-maple`, as released.
