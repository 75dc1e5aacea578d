//! What holds for any scene, and for any damage to one.

use dc_formats::scene::{self, Environment, Id, Scene, Value};
use fastrand::Rng;
use serde_json::{Map, Value as Json, json};

use super::{EDITOR, component, entities, game};
use crate::Project;
use crate::support::fuzz;

fn any_number(random: &mut Rng) -> f32 {
    (random.f32() - 0.5) * 10f32.powi(random.i32(-6..6))
}

fn any_json(random: &mut Rng, depth: usize) -> Json {
    const LETTERS: [char; 12] = ['a', '7', ' ', '"', '\\', '\n', ':', '#', '*', '[', 'é', '龍'];
    match random.u8(..if depth == 0 { 5 } else { 7 }) {
        0 => Json::Null,
        1 => random.bool().into(),
        2 => random.i64(..).into(),
        3 => any_number(random).into(),
        4 => String::from_iter((0..random.usize(..8)).map(|_| LETTERS[random.usize(..LETTERS.len())])).into(),
        5 => (0..random.usize(..4)).map(|_| any_json(random, depth - 1)).collect(),
        _ => Map::from_iter((0..random.usize(..4)).map(|n| (format!("k{n}"), any_json(random, depth - 1)))).into(),
    }
}

fn to_json(value: Value) -> Json {
    match value {
        Value::Null => Json::Null,
        Value::Bool(flag) => flag.into(),
        Value::Integer(number) => number.into(),
        Value::Float(number) => number.into(),
        Value::Text(text) => text.into(),
        Value::List(list) => list.iter().map(to_json).collect(),
        Value::Object(object) => object.properties.iter().map(|p| (p.name, to_json(p.value))).collect(),
        other => panic!("{other:?}"),
    }
}

fn turn_in_steps(mut point: [f32; 3], angles: [f32; 3]) -> [f32; 3] {
    for (axis, (sin, cos)) in angles.map(f32::sin_cos).into_iter().enumerate() {
        let (a, b) = ((axis + 1) % 3, (axis + 2) % 3);
        (point[a], point[b]) = (point[a] * cos - point[b] * sin, point[a] * sin + point[b] * cos);
    }
    point
}

fn turn(point: [f32; 3], [x, y, z, w]: [f32; 4]) -> [f32; 3] {
    let cross = |[a, b, c]: [f32; 3]| [y * c - z * b, z * a - x * c, x * b - y * a];
    let (once, twice) = (cross(point), cross(cross(point)));
    [0, 1, 2].map(|axis| point[axis] + 2.0 * (w * once[axis] + twice[axis]))
}

/// JSON is YAML, so another crate writes the sources.
#[test]
fn soak_random_scenes_come_back_as_they_were_written() {
    let (mut random, project) = (Rng::with_seed(1), Project::new());
    for _ in 0..fuzz::rounds(30) {
        let mut written = Vec::new();
        let ids = Vec::from_iter((0..random.usize(1..40)).map(|_| random.u64(1..)));
        for (n, &id) in ids.iter().enumerate() {
            let parent = random.choice(&ids[..n]).copied().filter(|_| random.bool());
            let (place, angles) =
                ([(); 3].map(|()| any_number(&mut random)), [(); 3].map(|()| random.f32() * 14.0 - 7.0));
            written.push((id, parent, place, angles, any_json(&mut random, 3)));
        }
        random.shuffle(&mut written);
        let source = Vec::from_iter(written.iter().map(|(id, parent, place, angles, own)| {
            json!({"Entity": id, "Parent": parent, "Transform": {"Translation": place, "Rotation": angles}, "Own": {"It": own}})
        }));
        let file =
            project.put("a.chscene", format!("{:#}", json!({ "Entities": source }))).export("a.chscene", "a.dcscene");
        let file = file.unwrap();
        let read = entities(&file);
        assert_eq!(read.len(), written.len());
        for (id, parent, place, angles, own) in written {
            let entity = read.iter().find(|entity| entity.id == Id(id)).unwrap();
            assert_eq!(entity.parent.map(|index| read[index as usize].id.0), parent);
            assert_eq!(entity.transform.translation, place);
            let (got, wanted) =
                (turn([1.0, 2.0, 3.0], entity.transform.rotation), turn_in_steps([1.0, 2.0, 3.0], angles));
            assert!((0..3).all(|axis| (got[axis] - wanted[axis]).abs() < 1e-4), "{got:?} {wanted:?}");
            assert_eq!(to_json(Value::Object(component!(entity, Custom))), json!({ "It": own }));
        }
    }
}

#[test]
fn soak_damaged_sources_get_an_error_or_a_sound_result() {
    for (name, source) in [
        ("a.chscene", EDITOR),
        ("a.chscene", include_str!("legacy.chscene")),
        ("a.chscene", super::example("Scene: Menu")),
        ("a.chproject", super::example("Project:")),
        ("a.chenv", include_str!("dusk.chenv")),
    ] {
        fuzz::survive(Project::new().put(name, source), name, name, 100);
    }
    let project = Project::new();
    project.put("a.chscene", super::example("Scene: Cellar")).put("turret.chprefab", super::example("Prefab:"));
    fuzz::survive(&project, "a.chscene", "a.chscene", 150);
    fuzz::survive(&project, "a.chscene", "turret.chprefab", 100);
}

#[test]
fn soak_the_reader_refuses_damage_or_writes_back_what_it_read() {
    type Rewrite = fn(&[u8]) -> Option<Vec<u8>>;
    let scene: Rewrite = |file| Some(Scene::parse(file).ok()?.to_bytes());
    let samples: [(&str, Rewrite); 5] = [
        ("a.dcscene", scene),
        ("cellar.dcscene", scene),
        ("prefabs/turret.dcprefab", scene),
        ("dusk.dcenv", |file| Some(Environment::parse(file).ok()?.to_bytes())),
        ("game.dcproject", |file| Some(scene::Project::parse(file).ok()?.to_bytes())),
    ];
    let (mut random, project) = (Rng::with_seed(2), game());
    project.put("a.chscene", EDITOR).convert().unwrap();
    for (name, rewrite) in samples {
        let sample = project.read(name);
        assert!((0..sample.len()).all(|length| rewrite(&sample[..length]).is_none()), "{name} cut short");
        let mut accepted = 0;
        for _ in 0..fuzz::rounds(3000) {
            let damaged = fuzz::mutate(&sample, &mut random);
            if let Some(again) = rewrite(&damaged) {
                assert!(damaged[8..].starts_with(&again[8..]), "{name}");
                accepted += 1;
            }
        }
        assert!(accepted > 0, "{name}");
    }
}
