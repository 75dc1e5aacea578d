//! Files as the editor, its earlier versions and other programs save them.

use dc_formats::scene::*;

use super::{EDITOR, component, entities, game, warnings};
use crate::Project;

#[test]
fn the_settings_come_from_the_scene_and_then_from_its_environment() {
    let project = game();
    let file = project.put("a.chscene", EDITOR).result("a.dcscene");
    let Scene { name, background, canvas, debug, mut environment, assets, .. } = Scene::parse(&file).unwrap();
    assert_eq!((name, background), ("Café", Background::Texture("stone.dctex")));
    assert_eq!((canvas.reference_resolution, canvas.is_scaled, canvas.match_height), ([1920.0, 1080.0], true, 0.25));
    assert_eq!((debug.view, debug.collider_style), (DebugView::Lighting, ColliderStyle::Solid));
    assert_eq!([debug.colliders, debug.spawn_zones, debug.grid, debug.lights], [true, true, false, false]);
    assert_eq!((debug.grid_spacing, debug.grid_color), (2.0, [255, 0, 0, 102]));
    assert_eq!((environment.sun_direction, environment.sun_color), ([0.0, -0.6, 0.8], [255, 128, 0, 255]));
    assert_eq!((environment.sky, environment.sky_mapping), (Some("stone.dctex"), SkyMapping::Cross));
    assert_eq!((environment.ambient, environment.fog.unwrap().end), (0.5, 25.0));
    environment.ambient = 0.1;
    assert_eq!(Environment::parse(&project.read("dusk.dcenv")), Ok(environment));
    assert_eq!(Vec::from_iter(assets), ["models/hero.dcmesh", "sfx/pas léger.dcsnd", "stone.dctex"]);
    assets.iter().for_each(|name| assert!(project.output(name).is_file(), "{name}"));
}

#[test]
fn every_component_arrives_and_what_is_dropped_gets_one_warning() {
    let project = game();
    let dropped = "a.chscene: dropped what the console has no use for: MaterialPaths (line 47), Shader (line 67)";
    assert_eq!(warnings(project.put("a.chscene", EDITOR)), [dropped]);
    let file = project.read("a.dcscene");
    let [player, lamp, eye, list] = entities(&file)[..] else { panic!() };
    assert_eq!(
        (player.id, player.name, lamp.id, lamp.name, lamp.parent),
        (Id(7), "Zoë", Id(u64::MAX), "Lamp", Some(0))
    );
    let light = component!(lamp, Light);
    assert_eq!((light.kind, light.intensity, light.radius, light.casts_shadows), (LightKind::Spot, 2.5, 7.0, true));
    assert_eq!([light.inner_cutoff, light.outer_cutoff], [30.0, 45.0].map(f32::to_radians));

    let (collider, body) = (component!(player, Collider), component!(player, RigidBody));
    assert_eq!((collider.shape, collider.model), (ColliderShape::Mesh, Some(component!(player, Model).path)));
    assert_eq!((collider.restitution, body.kind, body.mass), (0.25, BodyKind::Kinematic, 70.0));
    let (audio, animation) = (component!(player, Audio), component!(player, Animation));
    assert_eq!((audio.pitch, audio.is_positional, audio.max_distance), (1.5, true, 20.0));
    assert_eq!((animation.blend_duration, animation.loops, component!(player, Player).jump_force), (0.5, false, 4.0));
    let walker = component!(player, Behavior);
    assert!(walker.is("walker") && !walker.is("Scripts"));
    let home = [1.0, 2.0, 3.0].map(Value::Float);
    let scalars = [Value::Float(3.0), Value::Integer(-3), Value::Bool(true), Value::Text("42")];
    let others = [Value::List(home[..].into()), Value::Color([9, 8, 7, 6]), Value::Entity(lamp.id)];
    assert_eq!(Vec::from_iter(walker.properties.iter().map(|p| p.value)), [&scalars[..], &others].concat());
    assert_eq!(walker.get("max_speed"), Ok(3.0f32));

    let camera = component!(eye, Camera);
    assert_eq!((camera.mode, camera.projection, camera.far), (CameraMode::Orbit, Projection::Orthographic, 50.0));
    assert_eq!([camera.yaw, camera.field_of_view], [90.0, 45.0].map(f32::to_radians));
    assert_eq!((component!(eye, Spawn).size, component!(eye, Sprite).flip_y), ([2.0, 3.0, 4.0], true));

    let (control, widget, action) = (component!(list, Control), component!(list, Widget), component!(list, UiAction));
    assert_eq!((control.anchor_min, control.offset_max, control.z_order), ([0.0, 0.25], [5.0, 6.0], -2));
    assert_eq!((widget.kind, widget.text, widget.selected), (WidgetKind::List, "Speed", 1));
    assert_eq!(Vec::from_iter(widget.items), ["Slow", "Fast"]);
    assert_eq!((widget.box_style.gradient, widget.text_style.font), (None, None));
    assert_eq!(widget.text_style.horizontal, Align::End);
    assert_eq!((action.target, action.parameter, action.value), (Some(player.id), "pace", 2.0));
    assert_eq!(component!(list, Transition).scene, "menu.dcscene");
}

#[test]
fn early_scenes_are_read_with_a_warning_for_each_guess() {
    let project = Project::new();
    let warnings = warnings(project.put("a.chscene", include_str!("legacy.chscene")));
    let lines = Vec::from_iter(warnings.iter().map(|warning| warning.split(':').nth(1).unwrap()));
    assert_eq!(lines, ["18", "12", "20"], "{warnings:?}");
    let file = project.read("a.dcscene");
    let environment = Scene::parse(&file).unwrap().environment;
    assert_eq!((environment.sun_direction, environment.ambient), ([1.0, 0.0, 0.0], 0.75));
    let [ring, other] = entities(&file)[..] else { panic!() };
    assert_eq!((ring.transform.translation, ring.transform.scale), ([1.0, 2.0, 3.0], [2.0; 3]));
    assert_eq!(component!(other, Collider).size, [1.0, 2.0, 3.0]);
    assert_eq!(component!(ring, Primitive).shape, Shape::Torus);
    assert_eq!([ring, other].map(|e| component!(e, Collider).shape), [ColliderShape::Mesh, ColliderShape::Capsule]);
    assert_eq!((component!(ring, RigidBody).kind, component!(ring, Behavior).name), (BodyKind::Kinematic, "Spinner"));
}

#[test]
fn every_way_of_saving_gives_the_same_bytes() {
    let project = game();
    let clean = project.put("a.chscene", EDITOR).result("a.dcscene");
    let nested = format!("Scene:\n  {}", EDITOR.replacen("Scene:", "Name:", 1).replace('\n', "\n  "));
    let variants = [
        nested.into_bytes(),
        EDITOR.replace('é', "e\u{301}").into_bytes(),
        format!("\u{FEFF}{}", EDITOR.replace('\n', "\r\n")).into_bytes(),
        format!("\u{FEFF}{EDITOR}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        EDITOR.chars().map(|latin1| latin1 as u8).collect(),
        format!("# Saved\n---\n{}...\n", EDITOR.replace('\n', " \t\n\n")).into_bytes(),
        EDITOR.replace("sfx/pas léger.wav", "C:\\Assets\\SFX\\Pas Le\u{301}ger.WAV").into_bytes(),
        EDITOR.replace("Component:", ":").replace("ZoneSize", "zone_size").replace("true", "Yes").into_bytes(),
    ];
    for (n, variant) in variants.iter().enumerate() {
        project.put(&format!("Copy {n}.CHSCENE"), variant);
        assert!(project.result(&format!("Copy {n}.dcscene"))[..] == clean[..], "variant {n}");
    }
}

#[test]
fn results_can_be_inspected_and_used_as_sources() {
    let (project, again) = (game(), Project::new());
    for name in ["cellar.dcscene", "prefabs/turret.dcprefab", "dusk.dcenv", "game.dcproject"] {
        let file = project.result(name);
        assert!(again.put(name, &file[..]).result(name)[..] == file[..]);
    }
    assert_eq!(again.inspect("cellar.dcscene").unwrap()["entities"], 7);
    again
        .put("cellar.dcscene", &project.read("cellar.dcscene")[..99])
        .assert_fails("cellar.dcscene: the file is cut short");
}
