//! How a model's processor time grows with its triangles: `cargo bench -p dc-assets --bench models`.

use std::f32::consts::TAU;
use std::fmt::Write;
use std::fs;

use cpu_time::ProcessTime;

const ROUNDS: usize = 5;

/// A smooth, textured torus of `2 * side * side` triangles, as OBJ.
fn torus(side: usize) -> String {
    let (mut obj, row) = (String::new(), side + 1);
    for n in 0..row * row {
        let [u, v] = [n % row, n / row].map(|step| step as f32 / side as f32);
        let ((sin, cos), (y, out)) = ((u * TAU).sin_cos(), (v * TAU).sin_cos());
        writeln!(obj, "v {} {y} {}\nvt {u} {v}", cos * (3.0 + out), -sin * (3.0 + out)).unwrap();
    }
    for n in (1..side * row).filter(|n| n % row != 0) {
        writeln!(obj, "f {}", [n, n + 1, n + row + 1, n + row].map(|n| format!("{n}/{n}")).join(" ")).unwrap();
    }
    obj
}

fn measure(side: usize) -> f64 {
    let (folder, settings) = (tempfile::tempdir().unwrap(), Default::default());
    let (source, output) = ([folder.path().join("torus.obj")], folder.path().join("torus.dcmesh"));
    fs::write(&source[0], torus(side)).unwrap();
    let once = |_| {
        let start = ProcessTime::now();
        dc_assets::convert(&source, &output, &settings).unwrap();
        start.elapsed().as_secs_f64()
    };
    let seconds = (0..ROUNDS).map(once).fold(f64::MAX, f64::min);
    let facts = dc_assets::inspect(&output, &settings).unwrap();
    let [triangles, stored, sent] = ["triangles", "vertices", "strip_vertices"].map(|key| facts[key].as_f64().unwrap());
    let [bytes, stored, sent] =
        [fs::metadata(&output).unwrap().len() as f64, stored, sent].map(|count| count / triangles);
    println!(
        "{triangles} triangles: {seconds:.3} s; for each, {bytes:.1} bytes, {stored:.2} vertices stored, {sent:.2} sent"
    );
    seconds
}

fn main() {
    let (few, many) = (measure(100), measure(316));
    println!("{:.1} times", many / few);
}
