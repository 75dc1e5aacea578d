//! The queue, with a drive that fills its buffer late and fails at random.

use alloc::rc::Rc;
use alloc::vec;
use core::cell::RefCell;

use super::*;

fn byte_at(position: usize) -> u8 {
    (position % 251) as u8
}

#[derive(Default)]
struct Log {
    reads: Vec<(u32, usize)>,
    /// Each fails one read that includes it.
    bad: Vec<u32>,
}

struct SlowDrive {
    log: Rc<RefCell<Log>>,
    command: Option<(u32, *mut [u8])>,
    polls: u32,
}

impl Transport for SlowDrive {
    unsafe fn start(&mut self, command: Command, buffer: *mut [u8]) {
        let Command::Read { sector } = command else { panic!("{command:?}") };
        assert!(self.command.is_none() && buffer.addr().is_multiple_of(LINE));
        self.log.borrow_mut().reads.push((sector, buffer.len() / SECTOR_SIZE));
        (self.command, self.polls) = (Some((sector, buffer)), 0);
    }

    fn poll(&mut self) -> Option<Outcome> {
        self.polls += 1;
        let (sector, buffer) = self.command.take_if(|_| self.polls > 3)?;
        // SAFETY: the queue lent the buffer.
        let buffer = unsafe { &mut *buffer };
        let sectors = sector..sector + (buffer.len() / SECTOR_SIZE) as u32;
        let bad = &mut self.log.borrow_mut().bad;
        if let Some(index) = bad.iter().position(|bad| sectors.contains(bad)) {
            bad.remove(index);
            buffer.fill(0xBA);
            return Some(Err(ErrorKind::Unreadable));
        }
        buffer.iter_mut().zip(sector as usize * SECTOR_SIZE..).for_each(|(byte, at)| *byte = byte_at(at));
        Some(Ok(()))
    }

    fn abort(&mut self) {
        self.command = None;
    }

    fn status(&mut self) -> Status {
        Status::Ready
    }

    fn uses_dma(&self) -> bool {
        true
    }
}

fn slow_drive() -> (Rc<Shared>, Rc<RefCell<Log>>) {
    let log = Rc::<RefCell<Log>>::default();
    (Shared::new(Box::new(SlowDrive { log: log.clone(), command: None, polls: 0 })).unwrap(), log)
}

fn start(shared: &Rc<Shared>, position: usize, buffer: &mut [u8], priority: Priority) -> Ticket {
    let work = Work::Read { sector: (position / SECTOR_SIZE) as u32, skip: position % SECTOR_SIZE };
    // SAFETY: the tests keep each buffer until its ticket has gone.
    unsafe { shared.submit(work, buffer, None, priority) }
}

#[test]
fn overlapping_reads_get_their_own_bytes_and_cancelled_ones_get_no_more() {
    let (shared, log) = slow_drive();
    let mut rng = fastrand::Rng::with_seed(5);
    let (mut running, mut cancelled) = (Vec::new(), Vec::new());
    for _ in 0..1500 {
        let position = rng.usize(..40) * SECTOR_SIZE + [0, rng.usize(..SECTOR_SIZE)][rng.usize(..2)];
        let (lead, length) = ([32, rng.usize(..64)][rng.usize(..2)], rng.usize(..20_000));
        let mut buffer = Buffer::from_slice(&vec![0xEE; lead + length + 32]).unwrap();
        let priority = [Priority::Urgent, Priority::Background][rng.usize(..2)];
        let ticket = start(&shared, position, &mut buffer[lead..lead + length], priority);
        running.push((ticket, buffer, position, lead..lead + length));
        if log.borrow().bad.len() < 2 {
            log.borrow_mut().bad.push(rng.u32(..50));
        }
        if running.len() < 5 {
            continue;
        }
        let (ticket, mut buffer, position, range) = running.swap_remove(rng.usize(..5));
        if rng.u8(..4) == 0 {
            drop(ticket);
            buffer.fill(0xCC);
            cancelled.push(buffer);
        } else if ticket.wait().is_ok() {
            let expected = |index| if range.contains(&index) { byte_at(position + index - range.start) } else { 0xEE };
            assert!(buffer.iter().enumerate().all(|(index, &byte)| byte == expected(index)));
        }
    }
    drop(running);
    assert!(cancelled.iter().all(|buffer| buffer.iter().all(|&byte| byte == 0xCC)));
    assert!(shared.lock(|queue| queue.jobs.is_empty()));
}

#[test]
fn an_urgent_read_waits_one_command_and_the_others_take_turns() {
    let (shared, log) = slow_drive();
    let [mut first, mut second, mut urgent] = [288, 32, 1].map(|sectors| Buffer::new(sectors * SECTOR_SIZE).unwrap());
    let tickets = [
        start(&shared, 0, &mut first, Priority::Background),
        start(&shared, 1000 * SECTOR_SIZE, &mut second, Priority::Background),
        start(&shared, 2000 * SECTOR_SIZE, &mut urgent, Priority::Urgent),
    ];
    assert_eq!(tickets.map(Ticket::wait), [Ok(()); 3]);
    let order: Vec<u32> = log.borrow().reads.iter().map(|read| read.0).collect();
    assert_eq!(order, [0, 2000, 32, 64, 96, 128, 160, 192, 224, 1000, 256]);
}

#[test]
fn each_sector_is_tried_three_times_on_its_own() {
    let (shared, log) = slow_drive();
    let mut buffer = Buffer::new(8 * SECTOR_SIZE).unwrap();
    for (bad, outcome) in [(vec![1, 1, 1, 2, 2, 5, 5], Ok(())), (vec![3; 4], Err(ErrorKind::Unreadable))] {
        log.borrow_mut().bad = bad;
        assert_eq!(start(&shared, 0, &mut buffer, Priority::Urgent).wait(), outcome);
        assert!(log.borrow().bad.is_empty());
    }
}
