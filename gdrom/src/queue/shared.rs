//! The queue, as the program and the interrupt handlers share it.

use alloc::boxed::Box;
use alloc::rc::Rc;
use core::cell::{Cell, RefCell};
use core::ptr;
use core::sync::atomic::{AtomicPtr, Ordering};

use dc_hal::bus::{Event, Listener};
use dc_hal::interrupt;
use dc_hal::time::Duration;

use super::{DiscId, JobId, Priority, Queue, Work};
use crate::ErrorKind;
use crate::transport::{Outcome, Transport};

/// How long a wait sleeps if no interrupt ends it.
const TICK: Duration = Duration::from_millis(2);

/// The queue that interrupts serve, or null.
static SERVED: AtomicPtr<Shared> = AtomicPtr::new(ptr::null_mut());

pub struct Shared {
    queue: RefCell<Queue>,
    pump: Cell<Option<Listener>>,
}

impl Shared {
    pub fn new(transport: Box<dyn Transport>) -> Result<Rc<Self>, ErrorKind> {
        Ok(Rc::new(Self { queue: RefCell::new(Queue::new(transport)?), pump: Cell::new(None) }))
    }

    pub fn serve_from_drive_interrupt(self: &Rc<Self>) {
        SERVED.store(Rc::as_ptr(self).cast_mut(), Ordering::Release);
        Event::Gdrom.set_handler(|_| with_served(|queue| _ = queue.service()));
    }

    /// The BIOS moves on only when it is called. Without DMA it would do all the work in the handler, so that is left to
    /// the program's own polls.
    pub fn serve_from_vblank(self: &Rc<Self>) {
        SERVED.store(Rc::as_ptr(self).cast_mut(), Ordering::Release);
        let pump = |queue: &mut Queue| _ = queue.active.is_some() && queue.uses_dma() && queue.service();
        self.pump.set(Some(Event::VblankIn.listen(move || with_served(pump))));
    }

    pub fn lock<R>(&self, work: impl FnOnce(&mut Queue) -> R) -> R {
        interrupt::free(|_| work(&mut self.queue.borrow_mut()))
    }

    /// Every command has a time limit, and nothing adds jobs meanwhile, so this ends.
    fn serve_until(&self, condition: &dyn Fn(&Queue) -> bool) {
        while !self.lock(|queue| condition(queue)) {
            let _ = interrupt::sleep_until(TICK, || self.lock(|queue| queue.service() || condition(queue)));
        }
    }

    /// Queues `work`, for `disc` alone if one is given.
    ///
    /// # Safety
    ///
    /// `buffer` must stay valid, and be used by nothing else, until the ticket is done or has been dropped.
    pub unsafe fn submit(
        self: &Rc<Self>,
        work: Work,
        buffer: *mut [u8],
        disc: Option<DiscId>,
        priority: Priority,
    ) -> Ticket {
        // SAFETY: the caller's contract is the same, and dropping the ticket removes the job.
        Ticket { id: self.lock(|queue| unsafe { queue.add(work, buffer, disc, priority) }), shared: self.clone() }
    }

    /// Does `work` ahead of the background jobs, and waits for it.
    pub fn run(self: &Rc<Self>, work: Work, buffer: &mut [u8], disc: Option<DiscId>) -> Outcome {
        // SAFETY: the ticket ends before the borrow does.
        unsafe { self.submit(work, buffer, disc, Priority::Urgent) }.wait()
    }
}

fn with_served(work: impl FnOnce(&mut Queue)) {
    // SAFETY: a queue withdraws itself before it is freed, and the program only touches it with interrupts masked.
    if let Some(shared) = unsafe { SERVED.load(Ordering::Acquire).as_ref() } {
        shared.lock(work);
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        // `self` is borrowed exclusively from here on, so handlers must keep away.
        interrupt::free(|_| {
            if ptr::eq(SERVED.load(Ordering::Acquire), self) {
                SERVED.store(ptr::null_mut(), Ordering::Release);
                Event::Gdrom.remove_handler();
            }
        });
        // The last command may be filling the cache.
        self.serve_until(&|queue| queue.active.is_none());
    }
}

/// A job in the queue. Dropping it cancels a read, after waiting for any DMA into its buffer.
pub struct Ticket {
    shared: Rc<Shared>,
    id: JobId,
}

impl Ticket {
    pub fn is_done(&self) -> bool {
        self.shared.lock(|queue| {
            queue.service();
            queue.outcome(self.id).is_some()
        })
    }

    pub fn wait(self) -> Outcome {
        self.shared.serve_until(&|queue| queue.outcome(self.id).is_some());
        self.shared.lock(|queue| queue.outcome(self.id)).unwrap_or(Err(ErrorKind::DriveFault))
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.shared.lock(|queue| queue.remove(self.id));
        self.shared.serve_until(&|queue| !queue.is_filling(self.id));
    }
}
