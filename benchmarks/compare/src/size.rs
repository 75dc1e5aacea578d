//! What a kernel's `run` adds to a program, when both sides optimise for size.

use std::path::Path;

use anyhow::Result;
use object::{Object, ObjectSection};

use crate::{gcc, tools};

/// In bytes.
#[derive(Clone, Copy)]
pub struct Size {
    /// With its constant pools.
    pub code: u64,
    pub data: u64,
}

impl Size {
    fn of(elf: &Path) -> Result<Self> {
        let bytes = std::fs::read(elf)?;
        let file = object::File::parse(&*bytes)?;
        let size = |name| file.section_by_name(name).map_or(0, |section| section.size());
        Ok(Self { code: size(".text"), data: size(".rodata") + size(".data") })
    }

    fn beyond(self, empty: Self) -> Self {
        Self { code: self.code - empty.code, data: self.data.saturating_sub(empty.data) }
    }
}

/// Every program has the memory routines and 32-bit division, so the empty ones do too.
const C_ROUTINES: &str = "-Wl,-u,memcpy,-u,memmove,-u,memset,-u,__udivsi3_i4i,-u,__sdivsi3_i4i";

const RUST_PROGRAM: &str = "#![no_std]
#![no_main]
use core::hint::black_box;

#[dc_boot::entry]
fn main(_console: dc_hal::Peripherals) {
    let (bytes, n): (&mut [u8], usize) = black_box((&mut [], 0));
    bytes.fill(1);
    bytes.copy_within(n.., 0);
    black_box(&mut *bytes).copy_from_slice(black_box(&[]));
    black_box((bytes[n], bytes.len() / n, bytes.len() as i32 / n as i32));
    black_box(KERNEL as fn(_));
}
";

pub fn of_c(names: &[&str]) -> Result<Vec<Size>> {
    let empty = Size::of(&gcc::link("size-empty", &["-Os", C_ROUTINES, "-Wl,-e,memcpy"])?)?;
    let of_kernel = |name| {
        let source = format!("kernels/{name}.c");
        Ok(Size::of(&gcc::link(&format!("size-{name}"), &["-Os", C_ROUTINES, "-Wl,-e,run", &source])?)?.beyond(empty))
    };
    names.iter().map(of_kernel).collect()
}

/// Writes a package with a program for each kernel, and builds it.
pub fn of_rust(names: &[&str]) -> Result<Vec<Size>> {
    let (package, programs) = (tools::work_folder("size")?, tools::work_folder("size/src/bin")?);
    let mut manifest = "[package]\nname = \"size\"\nedition = \"2024\"\n[workspace]\n".to_owned();
    manifest += "[profile.release]\nopt-level = \"s\"\n[dependencies]\n";
    for (name, folder) in [("benchmarks", "benchmarks"), ("dc-boot", "boot"), ("dc-hal", "hal")] {
        manifest += &format!("{name}.path = {:?}\n", tools::root().join(folder));
    }
    tools::write_if_changed(&package.join("Cargo.toml"), &manifest)?;
    std::fs::copy(tools::root().join("Cargo.lock"), package.join("Cargo.lock"))?;

    let mut build = tools::cargo_dc();
    build.current_dir(&package).args(["build", "--no-disc", "--target-dir", "target"]);
    let kernels =
        names.iter().map(|&name| (name, format!("<benchmarks::kernels::{name}::State as benchmarks::Kernel>::run")));
    for (name, function) in kernels.chain([("empty", "drop::<u8>".into())]) {
        tools::write_if_changed(&programs.join(format!("{name}.rs")), &RUST_PROGRAM.replace("KERNEL", &function))?;
        build.args(["--bin", name]);
    }
    tools::run(&mut build)?;
    let size = |name: &str| Size::of(&package.join(format!("target/dreamcast/{name}.elf")));
    let empty = size("empty")?;
    names.iter().map(|name| Ok(size(name)?.beyond(empty))).collect()
}
