//! `.dcscene`, `.dcprefab`, `.dcenv` and `.dcproject`. The checks also serve for what their sources become today.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, FRAC_PI_6};

use dc_formats::scene::*;

use super::sample;

/// What an entity's component of one sort holds.
macro_rules! component {
    ($entity:expr, $sort:ident) => {
        $entity
            .components
            .iter()
            .find_map(|it| if let Component::$sort(held) = it { Some(held) } else { None })
            .unwrap()
    };
}

fn check_dusk(environment: Environment) {
    assert_fields!(environment, sun_direction: [0.0, -1.0, 0.0], sun_color: [250, 200, 150, 255], ambient: 0.25);
    assert_fields!(environment, sky: Some("stone.dctex"), sky_mapping: SkyMapping::Cross);
    assert_fields!(environment.fog.unwrap(), color: [16, 32, 48, 255], density: 0.5, start: 8.0, end: 30.0);
}

fn check_project(project: Project) {
    assert_fields!(project, name: "Mill", start_scene: Some("menu.dcscene"), gravity: 4.5, fixed_timestep: 0.02);
    assert_fields!(project, master_volume: 0.75, music_volume: 0.5, effects_volume: 0.25, show_stats: true);
}

fn check_turret(prefab: Scene) {
    assert_fields!(prefab, name: "Turret", kind: SceneKind::Prefab);
    let [base, barrel] = Vec::from_iter(prefab.entities)[..] else { panic!() };
    assert_fields!(base, name: "base", parent: None);
    assert_fields!(barrel, name: "barrel", parent: Some(0));
    assert_fields!(barrel.transform, translation: [0.0, 0.5, -0.25], rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3]);
    assert_fields!(component!(barrel, Primitive), shape: Shape::Cylinder, radius: 0.5, slices: 16, texture: None);
    let turret = component!(base, Behavior);
    assert_eq!((turret.name, turret.get("range"), turret.get("muzzle")), ("Turret", Ok(8), Ok(Id::named("barrel"))));
}

fn check_hero(hero: Entity) {
    assert_fields!(hero, id: Id(0x0A4D_FBCC_5F62_4DF9), name: "hero", tag: "Player", parent: None);
    assert_fields!(hero.transform, translation: [1.0, 2.0, 3.0], scale: [4.0, 5.0, 6.0]);
    assert_eq!(hero.transform.rotation.map(|n| (n * 1e5).round()), [0.0, 1e5, 0.0, 0.0]);
    assert_fields!(component!(hero, Model), path: "ramp.dcmesh", tint: [1, 2, 3, 4], casts_shadow: true);
    let animation = component!(hero, Animation);
    assert_fields!(animation, clip: "wave", speed: 2.0, blend_duration: 0.5, loops: false, plays_on_start: true);
    let collider = component!(hero, Collider);
    assert_fields!(collider, shape: ColliderShape::Capsule, size: [7.0, 8.0, 9.0], offset: [0.0, 1.0, 0.0]);
    assert_fields!(collider, radius: 0.375, height: 1.75, friction: 0.25, restitution: 0.75);
    assert_fields!(collider, model: None, fits_model: false, is_trigger: true, is_enabled: true);
    let body = component!(hero, RigidBody);
    assert_fields!(body, kind: BodyKind::Kinematic, mass: 70.0, linear_damping: 0.125, angular_damping: 0.25);
    assert_fields!(body, uses_gravity: false, has_fixed_rotation: true);
    assert_fields!(component!(hero, Player), movement_speed: 6.0, jump_force: 7.0, look_sensitivity: 0.5);

    let health = component!(hero, Custom);
    let values = Vec::from_iter(health.properties.iter().map(|property| (property.name, property.value)));
    let plain = [
        ("Points", Value::Integer(5)),
        ("Share", Value::Float(0.5)),
        ("Alive", Value::Bool(true)),
        ("Title", Value::Text("Élan")),
        ("Aura", Value::Color([255, 128, 0, 255])),
        ("Foe", Value::Entity(Id::named("guard"))),
        ("Cry", Value::Asset("beep.dcsnd")),
    ];
    assert_eq!((health.name, &values[..7], values[9]), ("Health", &plain[..], ("Spare", Value::Null)));
    assert_eq!((health.get("home"), health.get_or("spare", 4)), (Ok([1.0, 2.0, 3.0]), Ok(4)));
    assert_eq!(health.get::<Object>("bag").unwrap().get("coins"), Ok(-3));
    assert!(health.get::<bool>("points").unwrap_err().to_string().contains("`points` of `Health`"));
}

fn check_torch(torch: Entity) {
    assert_fields!(torch, id: Id(42), name: "torch", tag: "", parent: Some(0));
    let (light, audio, sprite) = (component!(torch, Light), component!(torch, Audio), component!(torch, Sprite));
    assert_fields!(light, kind: LightKind::Spot, color: [255, 180, 90, 255], intensity: 3.0, radius: 6.0);
    assert_fields!(light, inner_cutoff: FRAC_PI_6, outer_cutoff: FRAC_PI_4, casts_shadows: true);
    assert_fields!(audio, path: "beep.dcsnd", volume: 0.5, pitch: 2.0, loops: true, plays_on_start: false);
    assert_fields!(audio, is_positional: true, offset: [3.0, 2.0, 1.0], min_distance: 4.0, max_distance: 9.0);
    assert_fields!(sprite, path: "hero.dcspr", view: "walk", size: [2.0, 3.0], tint: [5, 6, 7, 255]);
    assert_fields!(sprite, flip_x: true, flip_y: false, is_billboard: true, z_order: -2);
}

fn check_yard(yard: Scene) {
    assert_fields!(yard, name: "Yard", kind: SceneKind::World, background: Background::Texture("stone.dctex"));
    check_dusk(yard.environment);
    assert_fields!(yard.debug, view: DebugView::Albedo, collider_style: ColliderStyle::Both, colliders: true);
    assert_fields!(yard.debug, hierarchy: false, grid: true, selection: false, lights: true, spawn_zones: false);
    assert_fields!(yard.debug, grid_spacing: 2.0, grid_major_spacing: 8.0, grid_size: 64.0, grid_color: [255, 0, 0, 255]);
    assert!(yard.assets.iter().eq(["beep.dcsnd", "hero.dcspr", "ramp.dcmesh", "stone.dctex", "turret.dcprefab"]));
    let [hero, torch, eye, gate, guard, barrel] = Vec::from_iter(yard.entities)[..] else { panic!() };
    check_hero(hero);
    check_torch(torch);

    // Saved games hold ids, even those that the converter makes up.
    assert_eq!([eye.id, barrel.id], [Id(0x8457_3C87_9620_5AA1), Id(0xAD21_FA64_B3A0_EBFB)]);
    assert_eq!((hero.id, barrel.parent), (Id::named("hero"), Some(4)));
    let turret = component!(guard, Behavior);
    assert_eq!((turret.get("range"), turret.get("rate")), (Ok(12), Ok(1.5)));
    assert_eq!(turret.get("muzzle"), Ok(Id::named("barrel").within(Id::named("guard"))));

    let (camera, ring, spawn) = (component!(eye, Camera), component!(gate, Primitive), component!(gate, Spawn));
    assert_fields!(camera, is_primary: false, projection: Projection::Orthographic, field_of_view: FRAC_PI_2);
    assert_fields!(camera, orthographic_size: 12.0, near: 0.5, far: 50.0, mode: CameraMode::Follow, target: "hero");
    assert_fields!(camera, distance: 6.0, yaw: FRAC_PI_4, pitch: FRAC_PI_6, look_sensitivity: 2.0);
    assert_fields!(ring, shape: Shape::Torus, dimensions: [2.0, 3.0, 4.0], radius: 5.0, inner_radius: 0.75);
    assert_fields!(ring, height: 6.0, slices: 7, stacks: 9, texture: Some("stone.dctex"), tiling: [10.0, 11.0]);
    assert_fields!(ring, color: [255, 0, 0, 128], emissive: [0, 255, 0, 255], is_translucent: true);
    assert_fields!(spawn, is_active: true, is_checkpoint: false, point: [0.0, 2.0, 0.0], size: [3.0, 4.0, 5.0]);
    assert_fields!(spawn, prefab: Some("turret.dcprefab"), behavior: "Turret", least: 2, most: 3, is_drawn: true);
    assert_fields!(component!(gate, Transition), scene: "menu.dcscene", arrival: "panel", fade: 0.5, is_triggered: false);
}

fn check_menu(menu: Scene) {
    assert_fields!(menu, name: "Menu", kind: SceneKind::Ui, background: Background::Color([10, 20, 30, 255]));
    assert_fields!(menu.canvas, reference_resolution: [320.0, 240.0], is_scaled: true, match_height: 0.25);
    let [panel, volume, secret] = Vec::from_iter(menu.entities)[..] else { panic!() };
    let (control, list, action) = (component!(panel, Control), component!(panel, Widget), component!(panel, UiAction));
    assert_fields!(control, anchor_min: [0.0, 0.25], anchor_max: [1.0, 0.75], offset_min: [1.0, 2.0], offset_max: [3.0, 4.0]);
    assert_fields!(control, pivot: [0.0, 1.0], rotation: FRAC_PI_2, scale: [2.0, 3.0], z_order: 5, is_active: false);
    assert_fields!(list, kind: WidgetKind::List, text: "Pace", items: List::from(&["slow", "brisk"][..]), selected: 1);
    assert_fields!(list, texture: Some("hero.dcspr"), view: "idle", tint: [9, 8, 7, 255], fits_text: true);
    let (frame, text) = (list.box_style, list.text_style);
    assert_fields!(frame, color: [1, 1, 1, 255], focused_color: [2, 2, 2, 255], pressed_color: [3, 3, 3, 255]);
    assert_fields!(frame, gradient: Some([4, 4, 4, 255]), rounding: 5.0, border_size: 6.0, border_color: [7, 7, 7, 255]);
    assert_fields!(frame, padding: 8.0, focused_scale: 1.5, pressed_scale: 0.5, transition_time: 0.25);
    assert_fields!(text, font: None, size: 24.0, color: [1, 2, 3, 255], letter_spacing: 1.0, line_height: 1.5);
    assert_fields!(text, has_shadow: true, shadow_offset: 3.0, shadow_color: [4, 5, 6, 255]);
    assert_fields!(text, horizontal: Align::Start, vertical: Align::End);
    assert_fields!(action, kind: UiActionKind::TriggerState, target: Some(volume.id), parameter: "open", value: 2.0);
    let (slider, input) = (component!(volume, Widget), component!(secret, Widget));
    assert_fields!(slider, kind: WidgetKind::Slider, value: 3.0, range: [2.0, 9.0], is_interactable: false);
    assert_fields!(input, kind: WidgetKind::TextInput, placeholder: "Word", max_length: 12, is_password: true);
}

/// `open` gives a converted file by its name.
pub fn check(open: impl Fn(&str) -> dc_formats::Buffer) {
    check_dusk(Environment::parse(&open("dusk.dcenv")).unwrap());
    check_project(Project::parse(&open("game.dcproject")).unwrap());
    check_turret(Scene::parse(&open("turret.dcprefab")).unwrap());
    check_yard(Scene::parse(&open("yard.dcscene")).unwrap());
    check_menu(Scene::parse(&open("menu.dcscene")).unwrap());
}

#[test]
fn scenes_prefabs_environments_and_projects_open() {
    check(sample);
}

#[test]
fn a_scene_is_made() {
    let (mut entity, mut scene) = (Entity::default(), Scene::default());
    let components = [Component::Light(Light::default())];
    (entity.id, entity.components) = (Id::named("lamp"), components[..].into());
    let entities = [entity];
    scene.entities = entities[..].into();
    assert_eq!(Scene::parse(&scene.to_bytes()), Ok(scene));
    assert_eq!(Project::parse(&Project::default().to_bytes()).unwrap().gravity, 9.81);
    assert_eq!(Environment::parse(&Environment::default().to_bytes()).unwrap().fog, None);
}
