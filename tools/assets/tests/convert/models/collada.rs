//! The corners of COLLADA that Blender does not write.

use super::{area, distance, points, triangles};
use crate::Project;

/// A square of side 4 around one of side 2, in centimetres.
pub(super) fn document(primitive: &str, nodes: &str) -> String {
    let primitive = primitive.replacen('>', "><input semantic='VERTEX' source='#v'/>", 1);
    format!(
        "<COLLADA><asset><unit meter='0,01'/></asset><library_geometries><geometry id='g'><mesh><source id='p'>
        <float_array count='24'>0 0 0 400 0 0 400 400 0 0 400 0 100 100 0 300 100 0 300 300 0 100 300 0</float_array>
        <technique_common><accessor stride='3'/></technique_common></source>
        <vertices id='v'><input semantic='POSITION' source='#p'/></vertices>
        {primitive}</mesh></geometry></library_geometries>
        <library_visual_scenes><visual_scene><node id='n'><instance_geometry url='#g'/></node>
        {nodes}</visual_scene></library_visual_scenes></COLLADA>"
    )
}

pub(super) const PIERCED: &str = "<polygons><ph><p>0 1 2 3</p><h>4 5 6 7</h></ph></polygons>";
pub(super) const INSTANCE: &str =
    "<node><translate>0 0 100</translate><rotate>0 0 1 90</rotate><scale>2 1 1</scale><instance_node url='#n'/></node>";

#[test]
fn every_kind_of_polygon_faces_the_front() {
    for (primitive, expected) in [
        (PIERCED, 12.0),
        ("<polygons><p>0 1 2 3</p></polygons>", 16.0),
        ("<polylist><vcount>3 4</vcount><p>0 1 2 4 5 6 7</p></polylist>", 12.0),
        ("<tristrips><p>0 1 3 2</p></tristrips>", 16.0),
        ("<trifans><p>0 1 2 3</p></trifans>", 16.0),
    ] {
        let triangles = triangles(&Project::new().put("a.dae", document(primitive, "")).result("a.dcmesh"));
        assert!(triangles.iter().all(|triangle| area(triangle, 2) > 0.0), "{primitive}");
        assert_eq!(triangles.iter().map(|triangle| area(triangle, 2)).sum::<f32>(), expected, "{primitive}");
    }
}

#[test]
fn an_instance_applies_its_last_transform_first() {
    let file = Project::new().put("a.dae", document(PIERCED, INSTANCE)).result("a.dcmesh");
    assert!(points(&triangles(&file)).iter().any(|&point| distance(point, [-4.0, 8.0, 1.0]) < 1e-4));
}

#[test]
fn mistakes_are_shown_at_their_line() {
    let project = Project::new();
    project
        .put("a.dae", document("<triangles><p>0 1 8</p></triangles>", ""))
        .assert_fails("a.dae:5: a face uses a vertex");
    project.put("a.dae", document(PIERCED, "<node><instance_geometry url='#x'/></node>"));
    project.assert_fails("a.dae:7: the file has no geometry \"#x\"");
}
