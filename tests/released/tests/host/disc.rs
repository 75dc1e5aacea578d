//! `dc-disc`, as released.
