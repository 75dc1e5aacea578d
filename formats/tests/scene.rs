//! The rules of the scene format that no converted file breaks.

use dc_formats::Error;
use dc_formats::scene::{Component, Entity, Object, Property, Scene, SceneKind, Value};

fn file(kind: SceneKind, entities: &[Entity]) -> Vec<u8> {
    let mut scene = Scene::default();
    (scene.kind, scene.entities) = (kind, entities.into());
    scene.to_bytes()
}

fn child_of(parent: Option<u32>) -> Entity<'static> {
    let mut entity = Entity::default();
    entity.parent = parent;
    entity
}

#[test]
fn parents_come_first_and_a_prefab_has_one_root() {
    let check = |kind, parents: &[Option<u32>]| {
        Scene::parse(&file(kind, &Vec::from_iter(parents.iter().copied().map(child_of)))).err()
    };
    assert_eq!(check(SceneKind::World, &[None, None, Some(1)]), None);
    assert_eq!(check(SceneKind::World, &[None, Some(1)]), Some(Error::Invalid("an entity comes before its parent")));
    assert_eq!(check(SceneKind::Prefab, &[None, None]), Some(Error::Invalid("a prefab has two roots")));
    assert_eq!(check(SceneKind::Prefab, &[]), Some(Error::Invalid("a prefab has no root")));
}

#[test]
fn values_are_finite_and_not_too_deep() {
    let check = |value| {
        let (mut property, mut object, mut entity) = (Property::default(), Object::default(), Entity::default());
        property.value = value;
        object.properties = std::slice::from_ref(&property).into();
        let components = [Component::Custom(object)];
        entity.components = components[..].into();
        Scene::parse(&file(SceneKind::World, &[entity])).err()
    };
    let nested = |depth| (0..depth).fold(Value::Null, |inner, _| Value::List((&*vec![inner].leak()).into()));
    assert_eq!(check(nested(29)), None);
    assert_eq!(check(nested(30)), Some(Error::Invalid("lists are nested too deeply")));
    assert_eq!(check(Value::Float(f32::NAN)), Some(Error::Invalid("a number is not finite")));
}

#[test]
fn the_layout_of_version_1_is_fixed() {
    let mut file = file(SceneKind::Ui, &[child_of(None)]);
    assert_eq!(file[..14], *b"DCSC\x01\0\0\0\0\0\0\0\x01\x02");
    // The header, the scene's own fields and its two lists' counts and sizes, and one entity.
    assert_eq!(file.len(), 8 + 66 + 16 + 65);
    file[4] = 2;
    assert_eq!(Scene::parse(&file), Err(Error::UnknownVersion(2)));
}
