//! `dc-assets`, as released.
