//! VQ quality and time beside KallistiOS's pvrtex: `DC_PVRTEX=PROGRAM cargo bench -p dc-assets --bench vq -- PICTURE...`.
//!
//! The pictures need whole paths, and must be squares whose side is a power of two.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use dc_assets::Settings;
use serde_json::{Value, json};

const ROUNDS: usize = 5;

fn convert(input: &Path, output: &Path, settings: &Value) {
    let settings = Settings::from_table(&json!({ "*": settings })).unwrap();
    dc_assets::convert(&[input.to_owned()], output, &settings).unwrap();
}

fn pixels(picture: &Path, scratch: &Path) -> Vec<u8> {
    let copy = scratch.join("copy.png");
    convert(picture, &copy, &json!({}));
    let mut reader = png::Decoder::new(Cursor::new(fs::read(copy).unwrap())).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    pixels
}

/// Over red, green and blue.
fn psnr(a: &[u8], b: &[u8]) -> f64 {
    assert_eq!(a.len(), b.len(), "the picture was stretched");
    let errors = a.iter().zip(b).enumerate().filter(|(index, _)| index % 4 != 3);
    let total: f64 = errors.map(|(_, (&a, &b))| f64::from(a.abs_diff(b)).powi(2)).sum();
    10.0 * (255.0 * 255.0 * (a.len() / 4 * 3) as f64 / total).log10()
}

/// The CPU seconds of this process and its children, where the system tells.
fn cpu_seconds() -> Option<f64> {
    let status = fs::read_to_string("/proc/self/stat").ok()?;
    let ticks = status.rsplit(')').next()?.split_whitespace().skip(11).take(4);
    ticks.map(|ticks| Some(ticks.parse::<f64>().ok()? / 100.0)).sum()
}

fn seconds(work: &dyn Fn()) -> f64 {
    let (clock, cpu) = (Instant::now(), cpu_seconds());
    (0..ROUNDS).for_each(|_| work());
    cpu_seconds().zip(cpu).map_or(clock.elapsed().as_secs_f64(), |(end, start)| end - start) / ROUNDS as f64
}

fn main() {
    let pictures: Vec<PathBuf> = env::args().skip(1).filter(|word| !word.starts_with("--")).map(Into::into).collect();
    let Some(pvrtex) = env::var_os("DC_PVRTEX").filter(|_| !pictures.is_empty()) else {
        return eprintln!("skipped: set DC_PVRTEX, and name some pictures");
    };
    let scratch = tempfile::tempdir().unwrap();
    let output = scratch.path().join("out.pvr");
    println!("| Picture | Ours, dB | Ours, seconds | pvrtex, dB | pvrtex, seconds |");
    for picture in &pictures {
        let source = pixels(picture, scratch.path());
        let ours = || convert(picture, &output, &json!({ "vq": true, "pixel-format": "rgb565" }));
        let theirs = || {
            let mut command = Command::new(&pvrtex);
            command.arg("-i").arg(picture).arg("-o").arg(&output).args(["-c", "-f", "RGB565"]);
            assert!(command.output().unwrap().status.success());
        };
        print!("| {} |", picture.file_name().unwrap().display());
        for encode in [&ours as &dyn Fn(), &theirs] {
            let seconds = seconds(encode);
            print!(" {:.2} | {seconds:.3} |", psnr(&source, &pixels(&output, scratch.path())));
        }
        println!();
    }
}
