//! `dc-sh4`, as released.
