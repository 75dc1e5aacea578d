//! `dc-hal`, as released.
