//! `dc-gdrom`, as released.
