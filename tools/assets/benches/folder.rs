//! How a build's time grows with the number of files: `cargo bench -p dc-assets --bench folder`.

use std::fs;
use std::time::Instant;

use dc_assets::{PackSettings, Settings, convert_folder, stage_disc};
use serde_json::{Map, json};

const ROUNDS: usize = 3;

/// The seconds taken by a first build and by one with nothing to do. Each model has a folder, a material library of the
/// same name as all the others, and a table of settings.
fn measure(models: usize) -> [f64; 2] {
    let root = tempfile::tempdir().unwrap();
    let (assets, output, mut table) = (root.path().join("assets"), root.path().join("out"), Map::new());
    for n in 0..models {
        let folder = assets.join(format!("thing{n}"));
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("a.obj"), format!("mtllib a.mtl\nusemtl m\nv {n} 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3"))
            .unwrap();
        fs::write(folder.join("a.mtl"), "newmtl m\nKd 1 0 0").unwrap();
        table.insert(format!("thing{n}/a.obj"), json!({ "compress": true }));
    }
    let settings = Settings::from_table(&table.into()).unwrap();
    [models, 0].map(|expected| {
        let start = Instant::now();
        let report = convert_folder(&assets, &output, &settings, &|_| {}).unwrap();
        stage_disc(&report, &output, &PackSettings::default()).unwrap();
        assert_eq!(report.converted, expected);
        start.elapsed().as_secs_f64()
    })
}

fn main() {
    let best = |models| (0..ROUNDS).map(|_| measure(models)).fold([f64::MAX; 2], |a, b| [0, 1].map(|n| a[n].min(b[n])));
    let (few, many) = (best(500), best(5000));
    for (n, build) in ["first build", "nothing changed"].into_iter().enumerate() {
        println!("{build}: 1,000 files {:.3} s, 10,000 files {:.3} s, {:.1} times", few[n], many[n], many[n] / few[n]);
    }
}
