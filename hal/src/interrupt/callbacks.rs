//! A list of closures that an interrupt calls. A closure may add and remove entries as it runs, its own included.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::Shared;

pub(crate) type Callback = Box<dyn FnMut() + Send>;

/// Names an entry. Later entries have greater ids, and none is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Id(u64);

impl Id {
    pub const BEFORE_ALL: Self = Self(0);
}

pub(crate) struct Entry<T> {
    pub id: Id,
    /// What the closure waits for.
    pub trigger: T,
    /// Out of the list while it runs.
    callback: Option<Callback>,
}

struct List<T> {
    entries: Vec<Entry<T>>,
    newest: Id,
}

pub(crate) struct Callbacks<T>(Shared<List<T>>);

impl<T> Callbacks<T> {
    pub const fn new() -> Self {
        Self(Shared::new(List { entries: Vec::new(), newest: Id::BEFORE_ALL }))
    }

    pub fn add(&self, trigger: T, callback: Callback) -> Id {
        self.0.lock(|list| {
            list.newest.0 += 1;
            list.entries.push(Entry { id: list.newest, trigger, callback: Some(callback) });
            list.newest
        })
    }

    pub fn remove(&self, id: Id) {
        // The closure is dropped outside the lock, since what it holds may remove other entries.
        let _entry = self.0.lock(|list| {
            let entry = list.entries.remove(list.entries.iter().position(|entry| entry.id == id)?);
            if list.entries.is_empty() {
                list.entries = Vec::new();
            }
            Some(entry)
        });
    }

    pub fn newest(&self) -> Id {
        self.0.lock(|list| list.newest)
    }

    /// The entries, oldest first.
    pub fn with_entries<R>(&self, work: impl FnOnce(&mut [Entry<T>]) -> R) -> R {
        self.0.lock(|list| work(&mut list.entries))
    }

    pub fn call(&self, id: Id) {
        let exchange = |callback: &mut Option<Callback>| {
            self.with_entries(|entries| {
                if let Some(entry) = entries.iter_mut().find(|entry| entry.id == id) {
                    core::mem::swap(&mut entry.callback, callback);
                }
            });
        };
        let mut running = None;
        exchange(&mut running);
        if let Some(callback) = &mut running {
            callback();
            exchange(&mut running);
        }
    }

    /// Empties the list without running any destructor, as is wise after a crash.
    pub fn abandon(&self) {
        self.0.try_lock(|list| core::mem::forget(core::mem::take(&mut list.entries)));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    #[test]
    fn a_closure_may_remove_itself_and_is_then_dropped() {
        static LIST: Callbacks<()> = Callbacks::new();
        let calls = Arc::new(Shared::new(0));
        let counted = calls.clone();
        let id = LIST.add(
            (),
            Box::new(move || {
                if counted.replace(counted.get() + 1) == 1 {
                    LIST.remove(LIST.newest());
                }
            }),
        );
        (0..5).for_each(|_| LIST.call(id));
        assert_eq!((calls.get(), Arc::strong_count(&calls)), (2, 1));
    }
}
