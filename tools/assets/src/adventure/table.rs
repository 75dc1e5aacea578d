//! The whole document, and its options.

use dc_formats::adventure::{Options, Sort, Table, Thing};

use super::names::{Names, entries};
use super::scripts::Knots;
use super::things::{ANY, Context};
use super::{looks, properties};
use crate::scene::fields::Fields;
use crate::scene::import::{Import, Wanted};
use crate::scene::values::FromNode;
use crate::scene::yaml::Node;
use crate::{Job, Result};

/// Of the text's layout.
pub const VERSION: u32 = 1;
/// The character that is played if the options name none. It need not be declared.
const PLAYER: &str = "player";

pub fn read<'a>(job: &Job, import: &'a Import<'a>, document: Node<'a>) -> Result<Table<'a>> {
    Fields::read(import, document, |fields| {
        check_version(fields)?;
        let options = fields.take("Options").unwrap_or_default();
        let context = declare(job, fields, options)?;
        let mut table = Table::default();
        let mut things = Vec::new();
        for (names, sort) in
            [(&context.rooms, Sort::Room), (&context.characters, Sort::Character), (&context.items, Sort::Item)]
        {
            for &node in &names.nodes {
                let thing = Fields::read(import, node, |fields| context.thing(fields, sort))?;
                check_thing(&thing, &things).map_err(|problem| import.error(node, problem))?;
                things.push(thing);
            }
        }
        table.options = Fields::read(import, options, |fields| read_options(fields, &context, &things))?;
        table.things = import.list(&things);
        table.properties = import.list(&context.properties);
        let views = context.views.nodes.iter().map(|&node| Fields::read(import, node, looks::view));
        table.views = import.list(&views.collect::<Result<Vec<_>>>()?);
        let cursors = context.cursors.nodes.iter().map(|&node| Fields::read(import, node, looks::cursor));
        table.cursors = import.list(&cursors.collect::<Result<Vec<_>>>()?);
        let rules = entries(fields, "ClipTypes")?.iter().map(|&node| looks::clip_rules(import, node));
        table.clip_types = import.list(&rules.collect::<Result<Vec<_>>>()?);
        Ok(table)
    })
}

fn check_version(fields: &mut Fields) -> Result<()> {
    let import = fields.import;
    let missing = || import.error(fields.node, format!("this is no adventure; start it with `Adventure: {VERSION}`"));
    let node = fields.node.get("Adventure").ok_or_else(missing)?;
    fields.take("Adventure");
    match u32::from_node(import, node) {
        Ok(version) if version == VERSION => Ok(()),
        Ok(version) => Err(import.error(node, format!("version {version} is unknown here; this tool reads {VERSION}"))),
        Err(_) => Err(import.wrong(node, format!("the version, {VERSION}"))),
    }
}

/// Gathers every name first, so that the order of the file does not matter.
fn declare<'a>(job: &Job, fields: &mut Fields<'a>, options: Node<'a>) -> Result<Context<'a>> {
    let (import, blank) = (fields.import, Node { place: fields.node.place, ..Node::default() });
    let rooms = Names::take(fields, "Rooms", "room", 0)?;
    let mut characters = Names::take(fields, "Characters", "character", rooms.end())?;
    if options.get("Player").is_none() && characters.index(PLAYER).is_none() {
        characters.nodes.push(Node { key: PLAYER, ..blank });
    }
    let items = Names::take(fields, "Items", "item", characters.end())?;
    let mut cursors = Names::take(fields, "Cursors", "cursor", 0)?;
    for (key, ..) in looks::CURSORS {
        if cursors.index(key).is_none() {
            cursors.nodes.push(Node { key, ..blank });
        }
    }
    let views = Names::take(fields, "Views", "view", 0)?;
    let property_names = Names::take(fields, "Properties", "property", 0)?;
    let properties =
        property_names.nodes.iter().map(|&node| properties::declare(import, node)).collect::<Result<_>>()?;
    let knots = Knots::read(job, import, options.get("Story"))?;
    Ok(Context { rooms, characters, items, views, cursors, property_names, properties, knots })
}

fn check_thing(thing: &Thing, earlier: &[Thing]) -> Result<(), String> {
    if thing.name == ANY {
        Err(format!("`{ANY}` stands for every item in `UseItem`; choose another name"))
    } else if earlier.iter().any(|other| other.name == thing.name) {
        Err(format!("`{}` is taken; rooms, characters and items cannot share a name", thing.name))
    } else if let Some(other) = earlier.iter().find(|other| other.scene.is_some() && other.scene == thing.scene) {
        Err(format!("the room `{}` has the same scene; give each room its own", other.name))
    } else {
        Ok(())
    }
}

fn read_options<'a>(fields: &mut Fields<'a>, context: &Context<'a>, things: &[Thing]) -> Result<Options<'a>> {
    let (import, mut options) = (fields.import, Options::default());
    fields.set("Title", &mut options.title)?;
    fields.take("Story");
    let player = context.characters.get(fields, "Player")?.or(context.characters.index(PLAYER));
    options.player = player.expect("`declare` adds one unless the options name one");
    let (start, home) = (context.rooms.get(fields, "StartRoom")?, things[options.player as usize].room);
    let is_agreed = start.zip(home).is_none_or(|(start, home)| start == home);
    fields.require(is_agreed, "`StartRoom` must be the player's `Room`; leave one of them out")?;
    options.start_room = start.or(home).or((context.rooms.end() > 0).then_some(0));
    fields.positive("Reach", &mut options.reach)?;
    fields.within("Fade", &mut options.fade, 0.0..=60.0)?;
    fields.set("Controls", &mut options.has_controls)?;
    options.font = fields.link("Font", Wanted::FONT)?;
    fields.set("InventoryTitle", &mut options.inventory_title)?;
    fields.set("InventoryHelp", &mut options.inventory_help)?;
    options.unhandled = fields.take("Unhandled").map(|node| context.knots.script(import, node)).transpose()?;
    Ok(options)
}
