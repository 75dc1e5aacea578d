//! Skins and animations, against where Blender puts the vertices.

use dc_formats::model::Model;

use super::{blender, distance, has_blender, mismatch, points, poses, sign, triangles_at};
use crate::support::corpus;

/// `moved` does to Blender's points what the settings did to the model.
#[track_caller]
pub(super) fn assert_sways(file: &[u8], name: &str, moved: impl Fn([f32; 3]) -> [f32; 3]) {
    for (time, expected) in poses() {
        let expected: Vec<_> = expected.into_iter().map(&moved).collect();
        let error = mismatch(&points(&triangles_at(file, Some((name, time)))), &expected);
        assert!(error < 0.005, "{name} is off by {error} at {time} s");
    }
}

#[test]
fn skins_and_nodes_move_as_in_blender() {
    assert!(mismatch(&poses()[0].1, &poses()[2].1) > 0.5);
    for (extension, name) in [("glb", "sway"), ("gltf", "SWAY"), ("fbx", "Scene")] {
        let file = sign(extension).result("sign.dcmesh");
        assert_sways(&file, name, |point| point);
        assert_eq!(Model::parse(&file).unwrap().animation_named(name).unwrap().duration(), 1.0);
    }
}

#[test]
fn each_joints_sphere_holds_the_vertices_that_it_moves() {
    let file = sign("glb").result("sign.dcmesh");
    let mesh = Model::parse(&file).unwrap().meshes().find(|mesh| mesh.joints().len() == 3).unwrap();
    for batch in mesh.parts().flat_map(|part| part.batches()) {
        assert_eq!(batch.runs.len(), 4);
        let joints = batch.runs.iter().flat_map(|run| std::iter::repeat_n(run.joints, run.len.into()));
        for (vertex, joints) in batch.vertices.iter().zip(joints) {
            for joint in joints.map(|joint| mesh.joints()[usize::from(joint)]) {
                assert!(distance(mesh.grid().point(vertex.position), joint.bounds.center) <= joint.bounds.radius);
                assert!(joint.bounds.radius < 0.6);
            }
        }
    }
}

const POSE_IN_BLENDER: &str = r#"
import bpy, json, numpy, sys
vars(numpy).setdefault("bool", bool)
path, clip = sys.argv[-2:]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.context.scene.render.fps = 30
bpy.ops.import_scene.gltf(filepath=path)
for data in filter(None, (thing.animation_data for thing in bpy.data.objects)):
    data.action = next((track.strips[0].action for track in data.nla_tracks if track.name == clip), None)
for frame in [0, 3, 7, 11]:
    bpy.context.scene.frame_set(frame)
    things = [t.evaluated_get(bpy.context.evaluated_depsgraph_get()) for t in bpy.context.scene.objects if t.type == "MESH"]
    points = [thing.matrix_world @ vertex.co for thing in things for vertex in thing.data.vertices]
    print("POSE", json.dumps([frame / 30, [[p.x, p.z, -p.y] for p in points]]))
"#;

#[test]
fn soak_other_peoples_animations_move_as_in_blender() {
    if !crate::support::is_soaking() {
        return eprintln!("skipped: set DC_SOAK=1");
    }
    let Some(corpus) = corpus::folder().filter(|_| has_blender()) else { return };
    for (name, clip) in [("arena/character-soldier.glb", "walk"), ("platformer/character.glb", "walk")] {
        let (path, project) = (corpus.join("gltf").join(name), crate::Project::new());
        dc_assets::convert(std::slice::from_ref(&path), &project.output("a.dcmesh"), &Default::default()).unwrap();
        let mut command = blender();
        command.args(["--background", "--factory-startup", "--python-expr", POSE_IN_BLENDER, "--"]).arg(path).arg(clip);
        let printed = String::from_utf8(command.output().unwrap().stdout).unwrap();
        let poses = printed.lines().filter_map(|line| serde_json::from_str(line.strip_prefix("POSE ")?).ok());
        let poses: Vec<(f32, Vec<[f32; 3]>)> = poses.collect();
        assert!(poses.len() == 4 && mismatch(&poses[0].1, &poses[1].1) > 0.02, "{printed}");
        for (time, expected) in poses {
            let error = mismatch(&points(&triangles_at(&project.read("a.dcmesh"), Some((clip, time)))), &expected);
            println!("{name} at {time} s: off by {error}");
            assert!(error < 0.002);
        }
    }
}
