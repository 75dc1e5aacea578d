//! Other people's files, against what independent readers found in them.

use std::path::Path;

use dc_formats::mesh::Mesh;
use dc_formats::texture::Image;

use crate::support::corpus::{self, folder as corpus};
use crate::{Project, area, triangles};

fn convert(folder: &Path) -> Project {
    let project = Project::new();
    dc_assets::convert_folder(folder, &project.output(""), &Default::default(), &|_| {}).unwrap();
    project
}

#[test]
fn models_and_pictures_have_the_expected_facts() {
    for row in corpus::rows(&["obj", "png", "jpg"]) {
        row.check();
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
