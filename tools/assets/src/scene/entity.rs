//! An entity's keys: which say who it is, and which reader takes each of the others.

use std::collections::HashSet;

use dc_catalog::text::nearest;
use dc_formats::scene::{Component, Control, Entity, Id, List, Transform};

use super::cast::{Cast, Roster};
use super::fields::Fields;
use super::import::Import;
use super::values::{Extent, FromNode};
use super::yaml::{Body, Node, brief, is_same};
use super::{gui, own, physics, play, visuals};
use crate::Result;

type Read = for<'a> fn(&mut Fields<'a>, &mut Draft<'a, '_>) -> Result<()>;

/// Each component that has fixed keys, the key that a lone value stands for, and its reader. They are read in this
/// order, so a collider can fall back on the entity's model.
const COMPONENTS: &[(&str, &str, Read)] = &[
    ("Name", "Name", |fields, draft| fields.set("Name", &mut draft.entity.name)),
    ("Tag", "Tag", |fields, draft| fields.set("Tag", &mut draft.entity.tag)),
    ("Transform", "", transform),
    ("Model", "ModelPath", visuals::model),
    ("Primitive", "Type", visuals::primitive),
    ("Sprite", "TexturePath", visuals::sprite),
    ("Animation", "Clip", visuals::animation),
    ("Camera", "", visuals::camera),
    ("Light", "Type", visuals::light),
    ("Collider", "Type", physics::collider),
    ("RigidBody", "Type", physics::body),
    ("Audio", "SoundPath", play::audio),
    ("Spawn", "", play::spawn),
    ("Player", "", play::player),
    ("SceneTransition", "TargetScenePath", play::transition),
    ("Control", "", gui::control),
    ("Widget", "", gui::widget),
    ("UIAction", "", gui::action),
    ("ManagedScript", "", own::scripts),
    ("NativeScript", "", own::scripts),
];
const OTHER_KEYS: [&str; 6] = ["Entity", "Parent", "Hierarchy", "Prefab", "Behaviours", "Components"];
const DROPPED: [&str; 3] = ["Shader", "NetworkIdentity", "AnimationGraph"];
const TRANSFORM_KEYS: [&str; 5] = ["Translation", "Position", "Rotation", "RotationDegrees", "Scale"];

/// An entity's place among the others, apart from its components.
#[derive(Default)]
pub struct Outline<'a> {
    pub id: Option<&'a str>,
    pub parent: Option<Node<'a>>,
    pub children: Vec<Node<'a>>,
    pub prefab: Option<Node<'a>>,
    /// A map in which each has one spelling and its long form, so that a prefab's can be overridden.
    pub components: Node<'a>,
}

impl<'a> Outline<'a> {
    /// Its name and its tag.
    pub fn words(&self) -> impl Iterator<Item = &'a str> {
        ["Name", "Tag"].into_iter().filter_map(|key| self.components.get(key)?.get(key)?.scalar())
    }
}

pub fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

fn without_suffix(key: &str) -> &str {
    const SUFFIX: &str = "Component";
    let halves = key.split_at_checked(key.len().saturating_sub(SUFFIX.len()));
    let stem = halves.filter(|(stem, suffix)| !stem.is_empty() && suffix.eq_ignore_ascii_case(SUFFIX));
    stem.map_or(key, |(stem, _)| stem.trim_end_matches([' ', '_', '-']))
}

fn long_form<'a>(import: &Import<'a>, node: Node<'a>) -> Node<'a> {
    let main_key = COMPONENTS.iter().find(|(name, ..)| node.is(name)).map_or("", |&(_, key, _)| key);
    match node.body {
        Body::Null => node.with(Body::Map(&[])),
        Body::Plain(_) | Body::Quoted(_) if !main_key.is_empty() => {
            node.with(import.map(&[Node { key: main_key, ..node }]))
        }
        _ if node.is("Behaviors") => Node { key: "Behaviours", ..node },
        _ => node,
    }
}

pub fn outline<'a>(import: &'a Import<'a>, node: Node<'a>) -> Result<Outline<'a>> {
    let Body::Map(entries) = node.body else {
        return Err(import.wrong(Node { key: "", ..node }, "an entity, such as `- Entity: door`"));
    };
    let (mut outline, mut components, mut seen) = (Outline::default(), Vec::new(), HashSet::new());
    for &entry in entries {
        let entry = Node { key: without_suffix(entry.key), ..entry };
        if !seen.insert(entry.folded_key()) {
            return Err(import.error(entry, format!("the entity has `{}` twice; remove one", brief(entry.key))));
        } else if entry.is("Entity") {
            let word = entry.scalar().map(str::trim).or(matches!(entry.body, Body::Null).then_some(""));
            let word = word.ok_or_else(|| import.wrong(entry, "a number or a name; line components up with it"))?;
            outline.id = Some(word).filter(|word| word.bytes().any(|byte| byte != b'0'));
        } else if entry.is("Parent") {
            outline.parent = Some(entry);
        } else if entry.is("Prefab") {
            outline.prefab = Some(entry);
        } else if entry.is("Hierarchy") {
            Fields::read(import, entry, |fields| {
                outline.parent = fields.take("Parent").or(outline.parent);
                fields.set("Children", &mut outline.children)
            })?;
        } else if !entry.is("ID") {
            components.push(long_form(import, entry));
        }
    }
    if let Some(word) = outline.id.filter(|word| !is_number(word) && !seen.contains(&b"name"[..])) {
        components.push(long_form(import, Node { key: "Name", ..node.with(Body::Quoted(word)) }));
    }
    Ok(Outline { components: node.with(import.map(&components)), ..outline })
}

/// An entity whose components are being read.
pub struct Draft<'a, 'c> {
    cast: &'c Cast<'a>,
    member: usize,
    entity: Entity<'a>,
    pub components: Vec<Component<'a>>,
}

impl<'a> Draft<'a, '_> {
    /// The entity that a value refers to.
    pub fn resolve(&self, reference: Node<'a>) -> Result<Option<Id>> {
        self.cast.resolve(self.member, reference)
    }

    fn read(mut self, import: &'a Import<'a>) -> Result<Entity<'a>> {
        let mut known = [None; COMPONENTS.len()];
        let mut others = Vec::new();
        for &node in self.cast.members[self.member].components.entries() {
            match COMPONENTS.iter().position(|(name, ..)| node.is(name)) {
                Some(index) => known[index] = Some(node),
                None => others.push(node),
            }
        }
        for (node, (.., read)) in known.into_iter().zip(COMPONENTS) {
            node.map_or(Ok(()), |node| Fields::read(import, node, |fields| read(fields, &mut self)))?;
        }
        others.into_iter().try_for_each(|node| self.read_other(import, node))?;
        let has = |is_sought: fn(&Component) -> bool| self.components.iter().any(is_sought);
        if has(|c| matches!(c, Component::Widget(_))) && !has(|c| matches!(c, Component::Control(_))) {
            self.components.push(Component::Control(Control::default()));
        }
        if self.entity.name.is_empty() {
            self.entity.name = self.entity.tag;
        }
        self.entity.components = import.list(&self.components);
        Ok(self.entity)
    }

    fn read_other(&mut self, import: &'a Import<'a>, node: Node<'a>) -> Result<()> {
        let key = brief(node.key);
        if let Some(name) = DROPPED.iter().find(|name| node.is(name)) {
            import.drop(node, name);
        } else if TRANSFORM_KEYS.iter().any(|name| node.is(name)) {
            return Err(import.error(node, format!("`{key}` belongs below `Transform`; indent it")));
        } else if node.is("Behaviours") {
            own::group(import, node, self, Component::Behavior)?;
        } else if node.is("Components") {
            own::group(import, node, self, Component::Custom)?;
        } else {
            // A slip seldom changes the first letter, whereas `Fight` is a fair name.
            let names = COMPONENTS.iter().map(|(name, ..)| *name).chain(OTHER_KEYS);
            if let Some(name) = nearest(&key, names.filter(|name| key.get(..1).is_some_and(|a| is_same(a, &name[..1]))))
            {
                let cure = "If it is meant, put it below `Components`";
                import.warn(node, || format!("`{key}` is taken for the game's own; did you mean `{name}`? {cure}"));
            }
            self.components.push(Component::Custom(own::object(import, node, self)?));
        }
        Ok(())
    }
}

pub fn read_all<'a>(import: &'a Import<'a>, roster: Roster<'a>) -> Result<List<'a, Entity<'a>>> {
    let cast = Cast::gather(import, roster)?;
    let (mut entities, mut places) = (Vec::new(), vec![0; cast.members.len()]);
    for member in cast.order()? {
        places[member] = entities.len() as u32;
        let mut entity = Entity::default();
        (entity.id, entity.parent) =
            (cast.members[member].id, cast.members[member].parent.map(|parent| places[parent]));
        entities.push(Draft { cast: &cast, member, entity, components: Vec::new() }.read(import)?);
    }
    Ok(import.list(&entities))
}

fn transform<'a>(fields: &mut Fields<'a>, draft: &mut Draft<'a, '_>) -> Result<()> {
    let Transform { translation, rotation, scale, .. } = &mut draft.entity.transform;
    fields.set("Translation|Position", translation)?;
    *scale = fields.get::<Extent<3>>("Scale")?.map_or(*scale, |extent| extent.0);
    if let Some(node) = fields.take("Rotation|RotationDegrees") {
        let unit = if node.is("Rotation") { 1.0 } else { 1f64.to_radians() };
        *rotation = quaternion(<[f32; 3]>::from_node(fields.import, node)?.map(|angle| f64::from(angle) * unit));
    }
    Ok(())
}

/// Turns about X, then about Y, then about Z.
fn quaternion(angles: [f64; 3]) -> [f32; 4] {
    let [(sx, cx), (sy, cy), (sz, cz)] = angles.map(|angle| (angle / 2.0).sin_cos());
    let x = sx * cy * cz - cx * sy * sz;
    let y = cx * sy * cz + sx * cy * sz;
    let z = cx * cy * sz - sx * sy * cz;
    let w = cx * cy * cz + sx * sy * sz;
    [x, y, z, w].map(|part| part as f32)
}
