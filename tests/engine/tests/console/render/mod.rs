//! The renderer: its loops against plain ones, and its pictures against arithmetic.

mod cameras;
mod loops;
mod pictures;
