//! One request's dealings with the memory cards: ask them all what they hold, choose one, and read or write it.

use alloc::vec::Vec;
use core::mem;

use dc_formats::vmu::BLOCK_BYTES;
use dc_maple::{Error, Listing, Maple, Operation, Slot};

use super::Problem;

pub(super) enum Request {
    Write(Vec<u8>),
    Load,
    Search,
}

pub(super) enum Done {
    Written,
    Loaded(Vec<u8>),
    Searched(Vec<u8>),
}

pub(super) struct Job {
    request: Request,
    stage: Stage,
}

enum Stage {
    Listing(Vec<(Slot, Operation<Listing>)>),
    Reading(Slot, Operation<Vec<u8>>),
    Writing(Slot, Operation<()>),
}

impl Job {
    pub fn start(request: Request, maple: &Maple, only: Option<Slot>) -> Self {
        let cards = maple.vmus().filter(|card| only.is_none_or(|slot| slot == card.slot()));
        Self { request, stage: Stage::Listing(cards.map(|card| (card.slot(), card.start_list())).collect()) }
    }

    pub fn is_load(&self) -> bool {
        matches!(self.request, Request::Load)
    }

    /// Turns a load into a search.
    pub fn load_nothing(&mut self) {
        if self.is_load() {
            self.request = Request::Search;
        }
    }

    pub fn poll(&mut self, maple: &Maple, name: &str, latest: Option<Slot>) -> Option<Result<(Slot, Done), Problem>> {
        let done = if self.is_load() { Done::Loaded } else { Done::Searched };
        let result = match &mut self.stage {
            Stage::Listing(lists) if lists.iter().all(|(_, list)| list.is_done()) => {
                let cards: Vec<_> = lists.iter_mut().filter_map(|(slot, list)| Some((*slot, list.poll()?))).collect();
                return self.begin_transfer(maple, &cards, name, latest).err().map(Err);
            }
            Stage::Listing(_) => return None,
            Stage::Reading(slot, read) => read.poll()?.map(|bytes| (*slot, done(bytes))),
            Stage::Writing(slot, write) => write.poll()?.map(|()| (*slot, Done::Written)),
        };
        Some(result.map_err(Problem::from))
    }

    fn begin_transfer(
        &mut self,
        maple: &Maple,
        cards: &[Card],
        name: &str,
        latest: Option<Slot>,
    ) -> Result<(), Problem> {
        let blocks = match &self.request {
            Request::Write(bytes) => Some(bytes.len().div_ceil(BLOCK_BYTES)),
            _ => None,
        };
        let slot = choose(cards, name, blocks, latest)?;
        let card = maple.vmu(slot).ok_or(Problem::Removed)?;
        self.stage = match &mut self.request {
            Request::Write(bytes) => Stage::Writing(slot, card.start_write(name, mem::take(bytes))),
            _ => Stage::Reading(slot, card.start_read(name)),
        };
        Ok(())
    }
}

type Card = (Slot, Result<Listing, Error>);

/// A card that has the file comes first: the one in use, or else the newest. So one game never ends up on two cards.
///
/// `blocks` is the size of a file that is to be written.
fn choose(cards: &[Card], name: &str, blocks: Option<usize>, latest: Option<Slot>) -> Result<Slot, Problem> {
    let listed = || cards.iter().filter_map(|(slot, listing)| Some((*slot, listing.as_ref().ok()?)));
    let holders = listed().filter_map(|(slot, listing)| Some((slot, listing.find(name)?.modified)));
    if let Some((slot, _)) = holders.rev().max_by_key(|&(slot, modified)| (Some(slot) == latest, modified)) {
        return Ok(slot);
    }
    let most_free = listed().map(|(_, listing)| listing.free_blocks).max();
    match (blocks, most_free) {
        (Some(needed), Some(free)) => listed()
            .find_map(|(slot, listing)| (listing.free_blocks >= needed).then_some(slot))
            .ok_or(Problem::Full { needed, free }),
        (None, Some(_)) => Err(Problem::NoSave),
        (_, None) => Err(cards.first().and_then(|card| card.1.clone().err()).map_or(Problem::NoCard, Problem::from)),
    }
}
