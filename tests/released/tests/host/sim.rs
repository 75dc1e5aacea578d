//! `dc-sim`, as released.
