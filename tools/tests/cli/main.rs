//! Uses `cargo dc` as a person would. What needs Flycast runs where `DC_FLYCAST` names it.

mod assets;
mod build;
mod crashes;
mod gdb;
mod hardware;
mod install;
#[cfg(unix)]
mod interrupted;
mod project;
mod run;
mod runtime;
mod setup;
mod story;
mod template;
mod testing;
mod video;
