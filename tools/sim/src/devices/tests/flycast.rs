//! Our pictures beside Flycast's. These tests need `DC_FLYCAST`, and drive both through `cargo dc run`.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::drive::elf;
use super::gallery::Gallery;

const WIDTH: usize = 640;
const HEIGHT: usize = 480;

/// The most by which a channel may differ on average, out of 255, in any one cell of 64x64 pixels.
const CELL_TOLERANCE: f64 = 4.0;

/// The screenshot of `program` after `frames`, as RGB.
fn screenshot(program: &[&OsStr], runner: &str, frames: u32, file: &Path) -> Vec<u8> {
    let mut command = match std::env::var_os("DC_CARGO_DC") {
        Some(tool) => Command::new(tool),
        None => {
            let mut cargo = Command::new(env!("CARGO"));
            cargo.args(["run", "--quiet", "--package", "cargo-dc", "--"]);
            cargo
        }
    };
    command.args(["dc", "run", "--headless", "--timeout", "300", "--on", runner, "--frames", &frames.to_string()]);
    let output = command.arg("--screenshot").arg(file).args(program).output().unwrap();
    assert!(output.status.success(), "on {runner}: {}", String::from_utf8_lossy(&output.stderr));

    let mut reader = png::Decoder::new(std::io::Cursor::new(std::fs::read(file).unwrap())).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut pixels).unwrap();
    assert_eq!((frame.width as usize, frame.height as usize), (WIDTH, HEIGHT), "on {runner}");
    pixels.chunks(frame.color_type.samples()).flat_map(|pixel| &pixel[..3]).copied().collect()
}

/// The mean difference in each cell, row by row. The pictures stay in `DC_PICTURES` if that is set.
fn compare(name: &str, program: &[&OsStr], frames: u32) -> Vec<f64> {
    let temporary = tempfile::tempdir().unwrap();
    let folder = std::env::var_os("DC_PICTURES").map_or(temporary.path().to_owned(), PathBuf::from);
    let [ours, theirs] = ["sim", "flycast"]
        .map(|runner| screenshot(program, runner, frames, &folder.join(format!("{name}-{runner}.png"))));
    let colours: std::collections::HashSet<&[u8]> = ours.chunks(3).collect();
    assert!(colours.len() > 200, "the picture is all but blank");

    let mut cells = vec![(0.0, 0.0); WIDTH / 64 * HEIGHT.div_ceil(64)];
    for (index, (ours, theirs)) in ours.iter().zip(&theirs).enumerate() {
        let (sum, count) = &mut cells[index / 3 / WIDTH / 64 * 10 + index / 3 % WIDTH / 64];
        (*sum, *count) = (*sum + f64::from(ours.abs_diff(*theirs)), *count + 1.0);
    }
    let mean = cells.iter().map(|(sum, _)| sum).sum::<f64>() / ours.len() as f64;
    let cells: Vec<f64> = cells.iter().map(|(sum, count)| sum / count).collect();
    println!("{name}: mean difference {mean:.2}, worst cell {:.2}", cells.iter().copied().fold(0.0, f64::max));
    cells
}

fn has_flycast() -> bool {
    let found = std::env::var_os("DC_FLYCAST").is_some();
    if !found {
        eprintln!("skipped: set DC_FLYCAST to a Flycast executable");
    }
    found
}

#[test]
fn every_feature_of_the_gallery_looks_as_in_flycast() {
    if !has_flycast() {
        return;
    }
    let (names, code) = Gallery::build();
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("gallery.elf");
    std::fs::write(&program, elf(&code)).unwrap();
    let cells = compare("gallery", &[program.as_os_str()], 30);
    let names = names.into_iter().chain(std::iter::repeat("background"));
    let different: Vec<_> = names.zip(cells).filter(|&(_, difference)| difference > CELL_TOLERANCE).collect();
    assert!(different.is_empty(), "{different:.1?}");
}

#[test]
fn the_viewer_looks_as_in_flycast() {
    if has_flycast() {
        let cells = compare("viewer", &["--package", "viewer"].map(OsStr::new), 240);
        assert!(cells.iter().all(|&difference| difference <= CELL_TOLERANCE), "{cells:.1?}");
    }
}
