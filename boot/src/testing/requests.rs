//! Asking the simulator to do something, or for a fact.
//!
//! The request stays in RAM, and only its address goes over the console link. The simulator has answered in place by the
//! time that message has left, so nothing waits for an answer that may never come.

use alloc::string::String;
use alloc::vec::Vec;

use crate::send_control;

const LONGEST_ANSWER: usize = 256 * 1024;
const UNANSWERED: usize = usize::MAX;

#[repr(C)]
struct Mailbox {
    request: *const u8,
    request_length: usize,
    answer: *mut u8,
    answer_room: usize,
    answer_length: usize,
}

/// Has the simulator perform one line of an input script. False where nothing can, as in Flycast or on a console.
///
/// A line with no frame, such as `"A1 unplug"`, has been performed when this returns. `"+3 A press start"` and
/// `"+3..+9 A silent"` count frames from now. A line with a mistake in it fails the test.
#[must_use = "nothing happened if this is false"]
pub fn act(line: &str) -> bool {
    ask("act", line, &mut Vec::new())
}

/// Asks the simulator for a fact, such as `"screen pixel 10 20"`. `None` where nothing can answer.
///
/// A key that the simulator does not know fails the test. The call needs 256 KiB of the heap while it lasts.
#[must_use]
pub fn observe(key: &str) -> Option<String> {
    let mut answer = Vec::with_capacity(LONGEST_ANSWER);
    ask("observe", key, &mut answer).then(|| String::from_utf8_lossy(&answer).into())
}

pub(super) fn is_simulated() -> bool {
    ask("observe", "frames", &mut Vec::with_capacity(20))
}

fn ask(kind: &str, request: &str, answer: &mut Vec<u8>) -> bool {
    let mut mailbox = Mailbox {
        request: request.as_ptr(),
        request_length: request.len(),
        answer: answer.as_mut_ptr(),
        answer_room: answer.capacity(),
        answer_length: UNANSWERED,
    };
    let mailbox = &raw mut mailbox;
    send_control(kind, format_args!("{:x}", core::hint::black_box(mailbox).expose_provenance()));
    dc_hal::console::flush();
    // SAFETY: the mailbox is still alive. The read is volatile because the simulator may have written it.
    let length = unsafe { (&raw const (*core::hint::black_box(mailbox)).answer_length).read_volatile() };
    let is_answered = length <= answer.capacity();
    if is_answered {
        // SAFETY: the simulator has written this many bytes, and they fit.
        unsafe { answer.set_len(length) };
    }
    is_answered
}
