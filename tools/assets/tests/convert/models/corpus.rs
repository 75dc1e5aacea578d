//! What other people's models become.

use dc_formats::model::Model;
use dc_formats::texture::Image;

use super::{area, triangles};
use crate::support::corpus;

#[test]
fn models_keep_their_triangles_and_textures() {
    for row in corpus::rows(&["obj", "gltf", "glb", "dae", "stl", "3ds"]) {
        let (facts, project) = (row.inspect().unwrap(), row.convert());
        let file = project.read(&format!("{}.dcmesh", row.path.file_stem().unwrap().display()));
        // Only triangles with no area may go.
        let (kept, all) = (triangles(&file).len() as f64, facts["triangles"].as_f64().unwrap());
        assert!(kept <= all && kept > all * 0.95, "{} kept {kept} of {all}", row.name);
        for texture in Model::parse(&file).unwrap().materials().filter_map(|material| material.texture) {
            Image::parse(&project.read(texture)).unwrap();
        }
        if row.name.to_lowercase().contains("concave") {
            assert!(triangles(&file).iter().all(|triangle| area(triangle, 0) > -1e-5), "the ring lost its hole");
        }
    }
}
