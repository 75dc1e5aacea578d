//! `dc-pvr`, as released.
