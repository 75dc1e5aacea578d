//! The queries that the engine makes in every step or frame.
//!
//! Without `std`, hecs searches every kind of entity for every query, at thousands of cycles a time. These remember where
//! their components are. They allocate when a new kind of entity appears, which a query that is seldom made must not.

use alloc::boxed::Box;
use core::any::{Any, TypeId};
use core::cell::{RefCell, RefMut};

use hecs::{PreparedQuery, PreparedQueryBorrow, PreparedQueryIter, Query, TypeIdMap};

use super::World;

#[derive(Default)]
pub(super) struct Routines(RefCell<TypeIdMap<Box<dyn Any>>>);

impl Routines {
    pub fn get_mut<Q: Query + 'static>(&mut self) -> &mut PreparedQuery<Q> {
        find(self.0.get_mut())
    }
}

/// A query on a world that can still be read. Only one may be open at a time.
pub(crate) struct Routine<'w, Q: Query> {
    ecs: &'w hecs::World,
    query: RefMut<'w, PreparedQuery<Q>>,
}

impl<Q: Query> Routine<'_, Q> {
    pub fn query(&mut self) -> PreparedQueryBorrow<'_, Q> {
        self.query.query(self.ecs)
    }
}

impl World {
    /// A quicker [`query_mut`](Self::query_mut).
    pub(crate) fn routine_mut<Q: Query + 'static>(&mut self) -> PreparedQueryIter<'_, Q> {
        self.routines.get_mut().query_mut(&mut self.ecs)
    }

    /// A quicker [`query`](Self::query).
    pub(crate) fn routine<Q: Query + 'static>(&self) -> Routine<'_, Q> {
        Routine { ecs: &self.ecs, query: RefMut::map(self.routines.0.borrow_mut(), find) }
    }
}

fn find<Q: Query + 'static>(all: &mut TypeIdMap<Box<dyn Any>>) -> &mut PreparedQuery<Q> {
    let found = entry(all, &TypeId::of::<Q>(), || Box::new(PreparedQuery::<Q>::new()));
    found.downcast_mut().expect("each is filed under its own type")
}

/// One copy serves every query.
#[inline(never)]
fn entry<'a>(all: &'a mut TypeIdMap<Box<dyn Any>>, key: &TypeId, make: fn() -> Box<dyn Any>) -> &'a mut dyn Any {
    &mut **all.entry(*key).or_insert_with(make)
}
