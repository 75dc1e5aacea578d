//! What the pad does: interacting, and working the inventory.

use dc_formats::adventure::Sort;

use super::events::Raised;
use super::{Adventure, Verb};
use crate::input::{Action, Direction};
use crate::{Engine, Error};

impl Adventure {
    /// Sets whether the engine reads the pad for interacting and for opening the inventory, and draws the cursor.
    #[track_caller]
    pub fn set_controls_enabled(&mut self, is_enabled: bool) {
        self.settings().has_controls = is_enabled;
    }

    /// Whether the inventory is on show.
    pub fn is_inventory_open(&self) -> bool {
        self.loaded().is_some_and(|game| game.slot.is_some())
    }

    /// The item that the next interaction will use on its target.
    pub fn in_hand(&self) -> Option<&str> {
        self.loaded().and_then(|game| Some(game.lists().things[game.in_hand?].name))
    }

    /// Takes an item in hand, or with `None` puts it away. Says whether the player has it.
    pub fn hold(&mut self, item: Option<&str>) -> Result<bool, Error> {
        let game = self.game_mut()?;
        let item = item.map(|item| game.lists().of_sort(Sort::Item, item)).transpose()?;
        game.in_hand = item.filter(|&item| game.state.count(game.lists().player(), item) > 0);
        Ok(game.in_hand.is_some())
    }
}

impl Engine {
    /// Shows the player's inventory, and pauses the game until it is closed.
    pub fn open_inventory(&mut self) -> Result<(), Error> {
        self.adventure.game_mut()?.slot.get_or_insert(0);
        self.clock.pause();
        Ok(())
    }

    /// Closes it if it is open, and ends the pause.
    pub fn close_inventory(&mut self) {
        if self.adventure.game_mut().is_ok_and(|game| game.slot.take().is_some()) {
            self.clock.resume();
        }
    }
}

/// Whether the player can act on the world.
pub(super) fn is_free(engine: &Engine) -> bool {
    let is_taken = engine.story.is_active() || engine.gui.focus().is_some() || engine.scenes.is_changing();
    let is_ready = |game: &super::Game| game.has_controls && game.departure.is_none() && game.queue.is_empty();
    !is_taken && !engine.clock.is_paused() && engine.adventure.loaded().is_some_and(is_ready)
}

pub(super) fn step(engine: &mut Engine) -> Result<(), Error> {
    let game = engine.adventure.game()?;
    let is_used = match game.slot {
        // A menu over the inventory has the pad.
        Some(slot) => engine.gui.focus().is_none() && work_inventory(engine, slot)?,
        None if !is_free(engine) || engine.world.player().is_none() => false,
        None if engine.input.pressed(Adventure::INVENTORY) => engine.open_inventory().map(|()| true)?,
        None if engine.input.pressed(Action::CANCEL) => engine.adventure.game_mut()?.in_hand.take().is_some(),
        None => match game.target.filter(|_| engine.input.pressed(Adventure::INTERACT)) {
            Some((entity, _, verb)) => engine.interact(entity, verb)?,
            None => false,
        },
    };
    // The press must not also make the player jump, or pass the first line.
    if is_used {
        engine.input.forget_edges();
    }
    Ok(())
}

/// Says whether a press was used.
fn work_inventory(engine: &mut Engine, slot: usize) -> Result<bool, Error> {
    let (game, input) = (engine.adventure.game_mut()?, &engine.input);
    let player = game.lists().player();
    let (count, columns) = (game.state.held_by(player).count(), game.style.grid()[0]);
    let last = count.saturating_sub(1);
    let (slot, Direction { left, right, up, down }) = (slot.min(last), Direction::MENU);
    let moves = [
        (left, slot.checked_sub(1).unwrap_or(last)),
        (right, if slot < last { slot + 1 } else { 0 }),
        (up, slot.checked_sub(columns).unwrap_or(slot)),
        (down, if slot / columns < last / columns { last.min(slot + columns) } else { slot }),
    ];
    game.slot = Some(moves.into_iter().find(|way| input.repeated(way.0)).map_or(slot, |way| way.1));

    let chosen = game.state.held_by(player).nth(slot).map(|stack| stack.item);
    if let Some(item) = chosen.filter(|_| input.pressed(Adventure::HOLD)) {
        game.in_hand = Some(item).filter(|&item| game.in_hand != Some(item));
        return Ok(true);
    } else if let Some(item) = chosen.filter(|_| input.pressed(Action::CONFIRM)) {
        let lists = game.data.borrow_dependent();
        let on = |subject, used| Raised { item: Some(used), ..Raised::new(Verb::UseItem, subject) };
        let suits = |subject, used| lists.handler(subject, Verb::UseItem, Some(used)).is_some();
        // The nearest thing may have no action of its own, and so be no target.
        let near = super::reach::nearest_for(&engine.world, lists.options.reach, &|thing| suits(thing, item));
        let event = match (game.in_hand.take().filter(|&held| held != item), near) {
            // Two items combine in either order.
            (Some(held), _) if suits(held, item) && !suits(item, held) => on(held, item),
            (Some(held), _) => on(item, held),
            (None, Some((entity, thing))) => Raised { entity: Some(entity), ..on(thing, item) },
            (None, None) => Raised::new(Verb::Use, item),
        };
        if event.verb == Verb::Use && lists.handler(item, Verb::Use, None).is_none() {
            game.in_hand = Some(item);
        } else {
            game.raise(event)?;
        }
    } else if !input.pressed(Action::CANCEL) && !input.pressed(Adventure::INVENTORY) {
        return Ok(false);
    }
    engine.close_inventory();
    Ok(true)
}
