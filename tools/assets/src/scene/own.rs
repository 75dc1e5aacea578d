//! Behaviours and the game's own components, whose values are kept as they are written.

use dc_formats::scene::{Component, Object, Property, Value};

use super::entity::Draft;
use super::fields::{Choices, Fields, choose};
use super::import::{Import, Wanted};
use super::values::{FromNode, whole};
use super::yaml::{Body, Node, brief};
use crate::Result;

#[derive(Clone, Copy)]
enum Type {
    Float,
    Integer,
    Bool,
    Text,
    Vector(usize),
    Color,
    Entity,
    Asset,
}

/// A script's field names one by `Type`, and any other value by a tag such as `!color`.
const TYPES: &Choices<Type> = &[
    (1, "float", Type::Float),
    (2, "int", Type::Integer),
    (3, "bool", Type::Bool),
    (4, "string", Type::Text),
    (5, "vec2", Type::Vector(2)),
    (6, "vec3", Type::Vector(3)),
    (7, "vec4", Type::Vector(4)),
    (8, "color", Type::Color),
    (9, "entity", Type::Entity),
    (10, "asset", Type::Asset),
];

fn typed<'a>(import: &'a Import<'a>, node: Node<'a>, draft: &Draft<'a, '_>, sort: Type) -> Result<Value<'a>> {
    Ok(match sort {
        Type::Float => Value::Float(FromNode::from_node(import, node)?),
        Type::Integer => {
            Value::Integer(node.scalar().and_then(whole).ok_or_else(|| import.wrong(node, "a whole number"))?)
        }
        Type::Bool => Value::Bool(FromNode::from_node(import, node)?),
        Type::Text => Value::Text(FromNode::from_node(import, node)?),
        Type::Vector(axes) => {
            let numbers = match axes {
                2 => <[f32; 2]>::from_node(import, node)?.to_vec(),
                3 => <[f32; 3]>::from_node(import, node)?.to_vec(),
                _ => <[f32; 4]>::from_node(import, node)?.to_vec(),
            };
            Value::List(import.list(&Vec::from_iter(numbers.into_iter().map(Value::Float))))
        }
        Type::Color => Value::Color(FromNode::from_node(import, node)?),
        Type::Entity => draft.resolve(node)?.map_or(Value::Null, Value::Entity),
        Type::Asset => import.link(node, Wanted::ANY)?.map_or(Value::Null, Value::Asset),
    })
}

fn value<'a>(import: &'a Import<'a>, node: Node<'a>, draft: &Draft<'a, '_>) -> Result<Value<'a>> {
    if !node.tag.is_empty() {
        let tag = Node { key: "!", ..node.with(Body::Plain(node.tag)) };
        return typed(import, node, draft, choose(import, tag, TYPES)?);
    }
    let looks_numeric = |text: &str| text.bytes().any(|byte| byte.is_ascii_digit()) && text.parse::<f64>().is_ok();
    Ok(match node.body {
        Body::Null => Value::Null,
        Body::Plain("true" | "True" | "TRUE") => Value::Bool(true),
        Body::Plain("false" | "False" | "FALSE") => Value::Bool(false),
        Body::Plain(text) if !text.contains('.') && whole(text).is_some() => typed(import, node, draft, Type::Integer)?,
        Body::Plain(text) if looks_numeric(text) => typed(import, node, draft, Type::Float)?,
        Body::Plain(text) | Body::Quoted(text) => Value::Text(text),
        Body::List(_) => {
            let items = Vec::<Node>::from_node(import, node)?.into_iter().map(|item| value(import, item, draft));
            Value::List(import.list(&items.collect::<Result<Vec<_>>>()?))
        }
        Body::Map(_) => Value::Object(object(import, node, draft)?),
    })
}

fn property<'a>(name: &'a str, value: Value<'a>) -> Property<'a> {
    let mut property = Property::default();
    (property.name, property.value) = (name, value);
    property
}

fn named<'a>(import: &Import<'a>, name: &'a str, properties: &[Property<'a>]) -> Object<'a> {
    let mut object = Object::default();
    (object.name, object.properties) = (name, import.list(properties));
    object
}

/// Takes its name from the key. A lone value becomes the property `Value`.
pub fn object<'a>(import: &'a Import<'a>, node: Node<'a>, draft: &Draft<'a, '_>) -> Result<Object<'a>> {
    let read = |&entry: &Node<'a>| Ok(property(entry.key, value(import, entry, draft)?));
    let properties = match node.body {
        Body::Map(_) | Body::Null if node.tag.is_empty() => node.entries().iter().map(read).collect::<Result<_>>()?,
        _ => vec![property("Value", value(import, node, draft)?)],
    };
    Ok(named(import, node.key, &properties))
}

/// Reads `Behaviours` or `Components`: one name, a map from names to properties, or a list of either.
pub fn group<'a>(
    import: &'a Import<'a>,
    node: Node<'a>,
    draft: &mut Draft<'a, '_>,
    component: fn(Object<'a>) -> Component<'a>,
) -> Result<()> {
    match node.body {
        Body::Null => {}
        Body::Plain(name) | Body::Quoted(name) => draft.components.push(component(named(import, name, &[]))),
        Body::List(items) => items.iter().try_for_each(|&item| group(import, item, draft, component))?,
        Body::Map(entries) => {
            for &entry in entries {
                draft.components.push(component(object(import, entry, draft)?));
            }
        }
    }
    Ok(())
}

/// Reads behaviours as the editor writes them.
pub fn scripts<'a>(fields: &mut Fields<'a>, draft: &mut Draft<'a, '_>) -> Result<()> {
    let import = fields.import;
    for script in fields.get::<Vec<Node>>("Scripts")?.unwrap_or_default() {
        let behavior = Fields::read(import, script, |fields| {
            let name = fields.get::<&str>("ClassName|ScriptName")?;
            let name = name.ok_or_else(|| import.error(script, "this script has no `ClassName`"))?;
            let nodes = fields.get::<Vec<Node>>("Fields")?.unwrap_or_default();
            let properties = nodes.into_iter().map(|node| Fields::read(import, node, |f| script_field(f, draft)));
            Ok(named(import, name, &properties.collect::<Result<Vec<_>>>()?))
        })?;
        // The editor adds a script first, and lets its class be chosen afterwards.
        draft.components.extend((!behavior.name.is_empty()).then_some(Component::Behavior(behavior)));
    }
    Ok(())
}

fn script_field<'a>(fields: &mut Fields<'a>, draft: &Draft<'a, '_>) -> Result<Property<'a>> {
    let (import, field) = (fields.import, fields.node);
    let name: &str = fields.get("Name")?.ok_or_else(|| import.error(field, "this field has no `Name`"))?;
    let lacking = || import.error(field, format!("the field `{}` has no `Value`", brief(name)));
    let node = fields.take("Value").ok_or_else(lacking)?;
    let value = match fields.take("Type") {
        Some(sort) => typed(import, node, draft, choose(import, sort, TYPES)?)?,
        None => value(import, node, draft)?,
    };
    Ok(property(name, value))
}
