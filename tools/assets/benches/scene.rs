//! How the time for a scene grows with its entities: `cargo bench -p dc-assets --bench scene`.

use std::fs;

use cpu_time::ProcessTime;
use dc_formats::scene::Scene;

const ROUNDS: usize = 7;

fn best_seconds(mut work: impl FnMut()) -> f64 {
    let mut time = |_| {
        let start = ProcessTime::now();
        work();
        start.elapsed().as_secs_f64()
    };
    (0..ROUNDS).map(&mut time).fold(f64::MAX, f64::min)
}

/// Each entity in the source is the child of the next, refers to it, and places a prefab that brings one more.
fn measure(count: usize) -> [f64; 2] {
    let folder = tempfile::tempdir().unwrap();
    let (source, output) = (folder.path().join("a.chscene"), folder.path().join("a.dcscene"));
    let entity = |n: usize| {
        let links = format!("Parent: e{0}\n  Guard: {{Friend: !entity e{0}}}", n + 1);
        format!("- Entity: e{n}\n  Prefab: b.chprefab\n  Transform: {{Translation: [{n}, 0, 1]}}\n  {links}\n")
    };
    let pairs = count / 2;
    fs::write(&source, format!("Entities:\n{}- Entity: e{pairs}", String::from_iter((0..pairs).map(entity)))).unwrap();
    fs::write(folder.path().join("b.chprefab"), "Entities: [{Primitive: cube, Collider: box}, Light: spot]").unwrap();
    let inputs = [source];
    let converting = best_seconds(|| drop(dc_assets::convert(&inputs, &output, &Default::default()).unwrap()));
    let file = fs::read(&output).unwrap();
    let reading = best_seconds(|| {
        let components = Scene::parse(&file).unwrap().entities.iter().flat_map(|entity| entity.components);
        assert_eq!(components.map(std::hint::black_box).count(), pairs * 4);
    });
    println!("{count} entities: {} bytes", file.len());
    [converting, reading]
}

fn main() {
    let (few, many) = (measure(1000), measure(10_000));
    for (n, step) in ["convert", "check and walk"].into_iter().enumerate() {
        println!("{step}: {:.2} ms and {:.2} ms, {:.1} times", few[n] * 1e3, many[n] * 1e3, many[n] / few[n]);
    }
}
