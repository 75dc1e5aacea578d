//! The renderer: its loops against plain ones, its pictures against arithmetic, and its speed.

mod cameras;
mod loops;
mod models;
mod pictures;
mod speed;
