//! The program's serial output, and the control frames in it: `ESC _ dc:KEY=VALUE ESC \`.

use crate::requests::Request;

const FRAME_START: &[u8] = b"\x1B_dc:";
const FRAME_END: &[u8] = b"\x1B\\";
const LONGEST_FRAME: usize = 4096;

pub(crate) enum Frame {
    Exit(i32),
    /// With the address of its mailbox.
    Request(Request, u32),
    Other,
}

#[derive(Default)]
pub(crate) struct Console {
    /// What the caller has not taken yet.
    pub(crate) output: Vec<u8>,
    /// The frame that is arriving, as far as it has come.
    frame: Vec<u8>,
}

impl Console {
    /// Takes one byte, and returns the frame that it ends.
    pub(crate) fn receive(&mut self, byte: u8) -> Option<Frame> {
        self.output.push(byte);
        self.frame.push(byte);
        let is_frame = self.frame.iter().zip(FRAME_START).all(|(a, b)| a == b);
        if !is_frame || self.frame.len() > LONGEST_FRAME {
            self.frame.clear();
            self.frame.extend(FRAME_START.first().filter(|&&start| start == byte));
        }
        let body = self.frame.strip_prefix(FRAME_START)?.strip_suffix(FRAME_END)?;
        let frame = Frame::parse(body).unwrap_or(Frame::Other);
        self.frame.clear();
        Some(frame)
    }
}

impl Frame {
    fn parse(body: &[u8]) -> Option<Frame> {
        let (key, value) = str::from_utf8(body).ok()?.split_once('=')?;
        Some(match key {
            "exit" => Frame::Exit(value.parse().ok()?),
            "act" => Frame::Request(Request::Act, u32::from_str_radix(value, 16).ok()?),
            "observe" => Frame::Request(Request::Observe, u32::from_str_radix(value, 16).ok()?),
            _ => return None,
        })
    }
}
