//! The adventure's section of a saved game. It names things, so that it outlasts changes to the table.
//!
//! `docs/formats/save.md` has its layout.

use alloc::string::String;
use alloc::vec::Vec;

use dc_formats::adventure::Sort;

use super::data::Lists;
use super::events::Raised;
use super::rooms::{self, Arrival};
use super::state::{Place, Pose, State};
use super::{Value, Verb, cast};
use crate::{Engine, Error};

const TAG: [u8; 3] = *b"Ad\x01";

crate::saved! {
    #[derive(Debug, Default)]
    pub(super) struct Section {
        room: Option<String>,
        /// Those that differ from the table's.
        places: Vec<SavedPlace>,
        /// Each holder, with its items and their counts.
        inventories: Vec<(String, Vec<(String, u32)>)>,
        /// The thing, the property, the type, and the bits or the text.
        changes: Vec<(String, String, Type, u32, String)>,
        taken: Vec<u64>,
    }

    #[derive(Debug)]
    struct SavedPlace {
        thing: String,
        is_unique: bool,
        room: Option<String>,
        sent_to: Option<String>,
        pose: Option<Pose>,
        is_visited: bool,
    }

    #[derive(Debug)]
    enum Type { Bool, Int, Float, Text }
}

impl Section {
    pub fn new(state: &State, lists: &Lists<'_>) -> Self {
        let name = |thing: usize| String::from(lists.things[thing].name);
        let mut section = Self { room: state.room.map(name), taken: state.taken.clone(), ..Self::default() };
        for (thing, place) in state.places.iter().enumerate() {
            if *place != Place::at_start(&lists.things[thing]) {
                let Place { is_unique, room, sent_to, pose, is_visited } = place.clone();
                let (thing, room) = (name(thing), room.map(name));
                section.places.push(SavedPlace { thing, is_unique, room, sent_to, pose, is_visited });
            }
            let items: Vec<_> = state.held_by(thing).map(|stack| (name(stack.item), stack.count)).collect();
            if !items.is_empty() || !lists.things[thing].inventory.is_empty() {
                section.inventories.push((name(thing), items));
            }
        }
        for ([thing, property], value) in &state.changes {
            let (sort, bits) = match *value {
                Value::Bool(flag) => (Type::Bool, flag.into()),
                Value::Int(number) => (Type::Int, number as u32),
                Value::Float(number) => (Type::Float, number.to_bits()),
                _ => (Type::Text, 0),
            };
            let text = value.as_text().unwrap_or_default().into();
            section.changes.push((name(*thing), lists.properties[*property].name.into(), sort, bits, text));
        }
        section
    }

    /// What the table no longer has is dropped, and what is new in it starts as it says.
    pub fn into_state(self, lists: &Lists<'_>) -> State {
        let find = |sort, name: &str| lists.of_sort(sort, name).ok();
        let mut state = State { taken: self.taken, ..State::new(lists) };
        state.room = self.room.and_then(|name| find(Sort::Room, &name));
        for (holder, items) in self.inventories {
            let Some(holder) = find(Sort::Character, &holder) else { continue };
            state.stacks.retain(|stack| stack.holder != holder);
            for (item, count) in items {
                find(Sort::Item, &item).into_iter().for_each(|item| state.give(holder, item, count));
            }
        }
        // Giving has taken items out of their rooms, but only those that are listed here have left them.
        state.places = lists.things.iter().map(Place::at_start).collect();
        for SavedPlace { thing, is_unique, room, sent_to, pose, is_visited } in self.places {
            let room = room.map(|name| lists.of_sort(Sort::Room, &name)).transpose();
            let pose = pose.filter(|pose| pose.offset.iter().chain([&pose.yaw]).all(|number| number.is_finite()));
            if let (Some(thing), Ok(room)) = (lists.find(&thing), room) {
                state.places[thing] = Place { is_unique, room, sent_to, pose, is_visited };
            }
        }
        for (thing, property, sort, bits, text) in self.changes {
            let value = match sort {
                Type::Bool => Value::Bool(bits != 0),
                Type::Int => Value::Int(bits as i32),
                Type::Float => Value::Float(f32::from_bits(bits)),
                Type::Text => Value::Text(text),
            };
            let Some(thing) = lists.find(&thing) else { continue };
            _ = lists.property(thing, &property).and_then(|it| state.set_property(lists, [thing, it], value));
        }
        state
    }
}

/// An event's verb, subject and item.
type SavedEvent = (u8, String, Option<String>);

/// The state; the latest event, which a conversation may still ask about; those that are waiting; and the scene and the
/// arrival that the player is about to go to.
type Saved = (Section, Option<SavedEvent>, Vec<SavedEvent>, Option<(String, String)>);

/// In the order of their codes. `Load` never waits.
const VERBS: [Verb; 7] = [Verb::Enter, Verb::Leave, Verb::Use, Verb::Talk, Verb::UseItem, Verb::Take, Verb::FirstEnter];

pub(super) fn register(engine: &mut Engine) {
    let Ok(data) = engine.adventure.data() else { return };
    engine.saves.register_tagged("adventure", Some(TAG), save, load, move |(section, ..): &Saved| {
        section.room.as_ref().map_or(Ok(()), |room| data.borrow_dependent().of_sort(Sort::Room, room).map(drop))
    });
}

fn save(engine: &mut Engine) -> Saved {
    _ = cast::note_poses(engine);
    let coming = engine.scenes.next().clone();
    let Ok(game) = engine.adventure.game() else { return Saved::default() };
    let name = |thing: usize| game.lists().things[thing].name.into();
    let code = |verb| VERBS.iter().position(|&known| known == verb).unwrap_or(VERBS.len()) as u8;
    let event = |event: &Raised| (code(event.verb), name(event.subject), event.item.map(name));
    let way = game.departure.clone().or(coming.filter(|_| game.is_in_place() && game.has_left));
    let way = way.filter(|way| game.lists().room_with(way.scene()).is_some());
    (
        Section::new(&game.state, game.lists()),
        game.latest.as_ref().map(event),
        game.queue.iter().map(event).collect(),
        way.map(|way| (way.scene().into(), way.arrival().into())),
    )
}

fn load(engine: &mut Engine, (section, latest, queue, way): Saved) -> Result<(), Error> {
    let data = engine.adventure.data()?;
    let lists = data.borrow_dependent();
    rooms::begin(engine, section.into_state(lists), Arrival::Restored)?;
    let event = |(verb, subject, item): SavedEvent| {
        let event = Raised::new(*VERBS.get(usize::from(verb))?, lists.find(&subject)?);
        item.map_or(Some(event), |item| Some(Raised { item: Some(lists.find(&item)?), ..event }))
    };
    let game = engine.adventure.game_mut()?;
    game.latest = latest.and_then(event);
    game.queue.extend(queue.into_iter().filter_map(event));
    game.departure = way.and_then(|(scene, arrival)| Some(game.way_to(lists.room_with(&scene)?, &arrival)));
    Ok(())
}
