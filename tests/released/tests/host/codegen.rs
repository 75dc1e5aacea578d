//! `dc-codegen`, as released.
