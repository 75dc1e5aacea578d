//! Closures that hear of an event alongside the driver that owns it.

use alloc::boxed::Box;

use super::Event;
use crate::interrupt::callbacks::{Callbacks, Id};
use crate::{interrupt, shutdown};

static LISTENERS: Callbacks<Event> = Callbacks::new();

/// Keeps a closure listening to an [`Event`] until it is dropped.
#[derive(Debug)]
#[must_use = "the closure stops listening when this is dropped"]
pub struct Listener {
    id: Id,
    event: Event,
}

impl Event {
    /// Has `handler` called, as an [interrupt] handler, each time this happens.
    ///
    /// Any number of closures can listen to one event. They run oldest first, after the handler of the device's driver,
    /// and do not hide the event from a driver that polls.
    ///
    /// # Panics
    ///
    /// For an event that only its device can clear, which would interrupt for ever.
    #[track_caller]
    pub fn listen(self, handler: impl FnMut() + Send + 'static) -> Listener {
        assert!(!self.is_external(), "only a driver can clear this event, so it cannot be listened to");
        let handler = Box::new(handler);
        interrupt::free(|_| {
            shutdown::register_service(shutdown::Service::Listeners, || LISTENERS.abandon());
            self.set_listened(Some(call_listeners));
            Listener { id: LISTENERS.add(self, handler), event: self }
        })
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        interrupt::free(|_| {
            LISTENERS.remove(self.id);
            if LISTENERS.with_entries(|entries| entries.iter().all(|entry| entry.trigger != self.event)) {
                self.event.set_listened(None);
            }
        });
    }
}

fn call_listeners(event: Event) {
    // A closure that is added meanwhile waits for the next time.
    let (mut last, newest) = (Id::BEFORE_ALL, LISTENERS.newest());
    while let Some(id) = LISTENERS.with_entries(|entries| {
        entries
            .iter()
            .find(|entry| entry.trigger == event && entry.id > last && entry.id <= newest)
            .map(|entry| entry.id)
    }) {
        LISTENERS.call(id);
        last = id;
    }
}
