//! `dc-gdb`, as released.
