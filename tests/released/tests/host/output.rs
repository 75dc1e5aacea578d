//! `dc-output`, as released.
