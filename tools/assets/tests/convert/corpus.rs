//! Other people's files, against what independent readers found in them.

use std::fs;
use std::path::{Path, PathBuf};

use dc_formats::mesh::Mesh;
use dc_formats::texture::Image;

use crate::{Project, area, triangles};

fn corpus() -> Option<PathBuf> {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus");
    if !corpus.is_dir() {
        eprintln!("skipped: no corpus at {}", corpus.display());
    }
    corpus.is_dir().then_some(corpus)
}

fn convert(folder: &Path) -> Project {
    let project = Project::new();
    dc_assets::convert_folder(folder, &project.output("")).unwrap();
    project
}

fn numbers(facts: &str, key: &str) -> Vec<f32> {
    let value = facts.split("; ").find_map(|fact| fact.strip_prefix(key)).unwrap().replace("..", " ");
    value.split(['[', ']', ' ', 'x']).filter_map(|word| word.parse().ok()).collect()
}

#[test]
fn models_and_pictures_have_the_expected_facts() {
    let Some(corpus) = corpus() else { return };
    let table = fs::read_to_string(corpus.join("expected.tsv")).unwrap();
    for folder in ["obj/", "dreamcrawler/src/", "png/"] {
        let project = convert(&corpus.join(folder));
        let mut checked = 0;
        for row in table.lines().filter_map(|row| row.strip_prefix(folder)) {
            let [name, facts, ..] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
            match name.rsplit_once('.').unwrap() {
                (stem, "obj") => {
                    let file = project.read(&format!("{stem}.dcmesh"));
                    let mesh = Mesh::parse(&file).unwrap();
                    assert_eq!([mesh.triangle_count() as f32], *numbers(facts, "triangles="), "{name}");
                    let (ours, theirs) = ([mesh.bounds().min, mesh.bounds().max].concat(), numbers(facts, "bbox="));
                    assert!((0..6).all(|n| (ours[n] - theirs[n]).abs() <= theirs[n].abs() * 1e-4), "{name}: {ours:?}");
                }
                (stem, "png" | "jpg") => {
                    let size = Image::parse(&project.read(&format!("{stem}.dctex"))).unwrap().source_size();
                    assert_eq!(size.map(|side| side as f32), *numbers(facts, "size="), "{name}");
                }
                _ => continue,
            }
            checked += 1;
        }
        assert!(checked >= 6, "{folder}");
    }
}

#[test]
fn the_ring_keeps_its_hole_and_the_spider_its_textures() {
    let Some(corpus) = corpus() else { return };
    let project = convert(&corpus.join("obj"));
    assert!(triangles(&project.read("concave_polygon.dcmesh")).iter().all(|triangle| area(triangle, 0) > 0.0));
    let spider = project.read("spider.dcmesh");
    let materials = Mesh::parse(&spider).unwrap().materials();
    assert_eq!(materials.len(), 4);
    for material in materials {
        Image::parse(&project.read(material.texture.unwrap())).unwrap();
    }
}
