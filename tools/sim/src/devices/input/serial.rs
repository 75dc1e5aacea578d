//! The script's `serial` target: what the other end of the serial cable does.

use super::Action;
use super::line::{Line, Step, parse_whole, quote};

const LONGEST_COUNT: i64 = 1 << 20;
/// A prime, so that losing a whole FIFO or buffer of a count cannot go unseen.
const COUNT_MODULUS: u32 = 251;

/// Something that the other end of the serial cable does.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SerialAction {
    /// Sends these bytes.
    Send(Vec<u8>),
    /// Sends this many bytes, counting from 0 to 250 and round again.
    Count(u32),
    /// Sends a byte without its stop bit.
    FramingError,
    /// Sends a byte with the wrong parity.
    ParityError,
    /// Holds the line low.
    Break,
    /// Asks the console, through CTS, to stop sending or to go on.
    Hold(bool),
}

impl SerialAction {
    pub(crate) fn counted_bytes(count: u32) -> impl Iterator<Item = u8> {
        (0..count).map(|index| (index % COUNT_MODULUS) as u8)
    }
}

pub(super) fn parse(line: &Line) -> Result<Vec<Step>, String> {
    let hold = |is_held| Action::Serial(SerialAction::Hold(is_held));
    let action = match line.keywords().as_slice() {
        ["send", _] => SerialAction::Send(unescape(line.word(1))?),
        ["send", ..] => return Err("send takes one text: put it in quotation marks".into()),
        ["count", count] => SerialAction::Count(parse_whole(count, 1..=LONGEST_COUNT)? as u32),
        ["damage", "framing"] => SerialAction::FramingError,
        ["damage", "parity"] => SerialAction::ParityError,
        ["break"] => SerialAction::Break,
        ["hold"] => return Ok(vec![Step::until(hold(true), hold(false))]),
        ["release"] => SerialAction::Hold(false),
        words => {
            let verbs = "send TEXT, count N, damage framing, damage parity, break, hold or release";
            return Err(format!("{} is not {verbs}", quote(&words.join(" "))));
        }
    };
    Ok(vec![Step::once(Action::Serial(action))])
}

fn unescape(text: &str) -> Result<Vec<u8>, String> {
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    let (mut bytes, mut rest) = (Vec::new(), text.as_bytes());
    loop {
        let (byte, after) = match rest {
            [] => return Ok(bytes),
            [b'\\', b'n', after @ ..] => (b'\n', after),
            [b'\\', b'r', after @ ..] => (b'\r', after),
            [b'\\', b'\\', after @ ..] => (b'\\', after),
            [b'\\', b'x', high, low, after @ ..] if let Some((high, low)) = digit(high).zip(digit(low)) => {
                ((16 * high + low) as u8, after)
            }
            [b'\\', ..] => return Err(format!(r"{} has a backslash that is not \n, \r, \\ or \xHH", quote(text))),
            [byte, after @ ..] => (*byte, after),
        };
        bytes.push(byte);
        rest = after;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::InputScript;

    fn action(line: &str) -> Result<Action, String> {
        let script = InputScript::parse_line(line).map_err(|error| error.to_string())?;
        Ok(script.events()[0].action.clone())
    }

    #[test]
    fn text_keeps_its_case_and_any_bytes_can_be_written() {
        let send = |bytes: &[u8]| Ok(Action::Serial(SerialAction::Send(bytes.to_vec())));
        assert_eq!(action(r#"SERIAL Send "Né #1\r\n\\""#), send("Né #1\r\n\\".as_bytes()));
        let all: Vec<u8> = (0..=255).collect();
        let escaped: String = all.iter().map(|byte| format!(r"\x{byte:02x}")).collect();
        assert_eq!(action(&format!("serial send {escaped}")), send(&all));
    }

    #[test]
    fn mistakes_are_named() {
        for (line, cause) in [
            ("send two words", "quotation marks"),
            (r"send \x4", "backslash"),
            (r"send \xé", "backslash"),
            (r"send a\", "backslash"),
            ("count 0", "from 1 to 1048576"),
            ("damage", "damage framing"),
        ] {
            assert!(action(&format!("serial {line}")).unwrap_err().contains(cause), "{line}");
        }
    }
}
