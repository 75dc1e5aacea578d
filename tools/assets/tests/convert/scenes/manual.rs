//! Scenes as the manual teaches people to write them.

use dc_formats::scene::{self, Background, CameraMode, ColliderShape, Color, Id, Object, Scene, SceneKind, WidgetKind};

use super::{component, entities, game, warnings};
use crate::Project;

#[test]
fn the_level_holds_what_it_says() {
    let project = game();
    assert_eq!(warnings(&project), [""; 0]);
    let file = project.read("cellar.dcscene");
    let level = Scene::parse(&file).unwrap();
    assert_eq!((level.name, level.environment.fog.unwrap().color), ("Cellar", [16, 16, 24, 255]));
    assert_eq!(Vec::from_iter(level.assets), ["models/hero.dcmesh", "stone.dctex"]);
    let [hero, torch, camera, floor, guard, stairs, barrel] = entities(&file)[..] else { panic!("{level:?}") };
    assert_eq!((hero.id, hero.name, hero.tag), (Id::named("hero"), "hero", "Player"));
    assert_eq!(hero.transform.translation, [0.0, 1.0, 4.0]);
    assert_eq!(hero.transform.rotation, [0.0, 0.5f32.sqrt(), 0.0, 0.5f32.sqrt()]);
    assert_eq!(component!(hero, Collider).shape, ColliderShape::Capsule);
    assert_eq!(component!(hero, Custom).get("points"), Ok(5u32));
    assert_eq!((torch.parent, component!(torch, Light).color), (Some(0), [255, 180, 90, 255]));
    assert_eq!(component!(camera, Camera).mode, CameraMode::Follow);
    assert_eq!(component!(floor, Primitive).tiling, [10.0; 2]);
    assert_eq!(component!(stairs, Transition).scene, "menu.dcscene");

    let turret = component!(guard, Behavior);
    assert_eq!((turret.get("Range"), turret.get("Rate")), (Ok(12.0f32), Ok(1.5f32)));
    assert_eq!((turret.get("Target"), turret.get("Muzzle")), (Ok(hero.id), Ok(barrel.id)));
    assert_eq!((guard.name, component!(guard, Collider).radius), ("guard", 0.6));
    assert_eq!((barrel.id, barrel.parent), (Id::named("barrel").within(Id::named("guard")), Some(4)));
}

#[test]
fn the_menu_the_prefab_and_the_project_hold_what_they_say() {
    let project = game();
    let file = project.result("menu.dcscene");
    let menu = Scene::parse(&file).unwrap();
    assert_eq!((menu.kind, menu.background), (SceneKind::Ui, Background::Color([10, 10, 30, 255])));
    let [panel, start] = entities(&file)[..] else { panic!("{menu:?}") };
    assert_eq!(component!(panel, Widget).box_style.color, [0, 0, 0, 0xC0]);
    let button = component!(start, Widget);
    assert_eq!((button.kind, button.text, button.text_style.size), (WidgetKind::Button, "Start", 24.0));
    assert_eq!((component!(start, Control).offset_max, component!(start, Transition).arrival), ([-10.0, 50.0], "hero"));

    let file = project.read("prefabs/turret.dcprefab");
    assert_eq!(Scene::parse(&file).unwrap().kind, SceneKind::Prefab);
    assert_eq!(
        Vec::from_iter(entities(&file).iter().map(|e| (e.name, e.parent))),
        [("base", None), ("barrel", Some(0))]
    );

    let (file, mut expected) = (project.read("game.dcproject"), scene::Project::default());
    (expected.name, expected.start_scene) = ("Crawler", Some("menu.dcscene"));
    assert_eq!(scene::Project::parse(&file), Ok(expected));
    assert_eq!(project.inspect("cellar.chscene").unwrap()["entities"], 7);
}

#[test]
fn the_games_own_values_keep_their_types() {
    let project = game();
    let source = r##"
Templates:
  chest: &chest {Gold: 5, Locked: true}
Entities:
  - Chest: {<<: *chest, Gold: 7, Note: "7", At: [1, 2.5], Lid: {Hinge: left}, Glow: !color "#ff8000",
            Creak: !asset sfx/PAS LÉGER.wav, Key: !entity 0}
  - Components: [Lights]
"##;
    project.put("a.chscene", source);
    assert_eq!(warnings(&project), [""; 0]);
    let file = project.read("a.dcscene");
    let chest = component!(entities(&file)[0], Custom);
    assert_eq!((chest.get("gold"), chest.get("locked"), chest.get("note")), (Ok(7u8), Ok(true), Ok("7")));
    assert_eq!((chest.get("at"), chest.get::<Color>("glow")), (Ok([1.0f32, 2.5]), Ok([255, 128, 0, 255])));
    assert_eq!(chest.get::<Object>("lid").unwrap().get("hinge"), Ok("left"));
    assert_eq!((chest.get("creak"), chest.get::<Option<Id>>("key")), (Ok("sfx/pas léger.dcsnd"), Ok(None)));
    assert_eq!(chest.get_or("weight", 2), Ok(2));
    let message = chest.get_or("note", 0.0).unwrap_err().to_string();
    assert_eq!(message, "`note` of `Chest` has the wrong sort of value; the scene must give a number");
    assert!(chest.get::<bool>("weight").unwrap_err().to_string().contains("is missing"));
    assert!(component!(entities(&file)[1], Custom).is("lights"));
}

#[test]
fn ids_survive_edits_and_never_clash() {
    let ids = |source: &str| {
        let file = Project::new().put("a.chscene", format!("Entities: [{source}]")).result("a.dcscene");
        Vec::from_iter(entities(&file).iter().map(|entity| entity.id))
    };
    let source = "{Tag: bat}, {Tag: bat}, {Entity: 0}, {Entity: 5}, {Entity: 5}, {Entity: a}";
    let before = ids(source);
    assert_eq!(ids(&format!("{{Tag: rat}}, {{Entity: 6}}, {source}"))[2..], before);
    assert_eq!(std::collections::HashSet::<&Id>::from_iter(&before).len(), 6);
    // The second is the published FNV-1a hash of "a".
    assert_eq!([before[3], before[5]], [Id(5), Id(0xAF63_DC4C_8601_EC8C)]);
}

#[test]
fn prefabs_nest_and_a_change_to_one_reaches_its_scenes() {
    let project = game();
    let tower = "Entities:\n- {Entity: top, Prefab: turret.chprefab}\n- {Entity: foot, Transform: {RotationDegrees: [9, 0, 0]}}";
    project.put("prefabs/tower.chprefab", format!("RootEntity: foot\n{tower}"));
    let scene =
        "Entities:\n- {Prefab: tower.chprefab, TransformComponent: {Rotation: [0, 0, 0]}}\n- Prefab: tower.chprefab";
    let file = project.put("a.chscene", scene).result("a.dcscene");
    let all = entities(&file);
    let family = Vec::from_iter(all.iter().map(|entity| (entity.name, entity.parent)));
    let [foot, top, barrel] = ["foot", "top", "barrel"];
    assert_eq!(
        family,
        [(foot, None), (foot, None), (top, Some(0)), (barrel, Some(2)), (top, Some(1)), (barrel, Some(4))]
    );
    assert!(all[0].transform.rotation[0] == 0.0 && all[1].transform.rotation[0] > 0.0);
    assert_eq!([2, 4].map(|top| component!(all[top], Behavior).get("Muzzle").ok()), [3, 5].map(|n| Some(all[n].id)));

    project.put("prefabs/turret.chprefab", "Entities: [{Entity: base, Light: spot}]");
    assert_eq!(entities(&project.result("a.dcscene")).len(), 4);
}
