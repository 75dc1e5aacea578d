//! Tests of the public interface, in one program to save on linking.

mod audio;
mod building;
mod damage;
mod elf;
mod flycast;
mod foreign;
mod licence;
mod peers;
mod sheets;
mod support;
