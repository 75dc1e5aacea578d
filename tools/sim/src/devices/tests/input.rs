//! The input script's parser.

use std::path::Path;

use super::Random;
use crate::devices::{Action, Button, InputEvent, InputScript, PortAction};

fn events(text: &str) -> Result<Vec<(u64, u8, PortAction)>, String> {
    let script = InputScript::parse(text, Path::new("tests/play.input")).map_err(|error| error.to_string())?;
    Ok(at_ports(&script))
}

fn at_ports(script: &InputScript) -> Vec<(u64, u8, PortAction)> {
    let at_port = |event: &InputEvent| match event.action.clone() {
        Action::Port(port, action) if port < 4 => (event.frame, port, action),
        other => panic!("{other:?} is not at a port"),
    };
    script.events().iter().map(at_port).collect()
}

#[test]
fn a_single_line_counts_its_frames_from_now() {
    let parse = |line| InputScript::parse_line(line).map(|script| at_ports(&script));
    assert_eq!(parse("a1 unplug").unwrap(), [(0, 0, PortAction::Unplug { slot: Some(0) })]);
    let expected = [(3, 1, PortAction::Press(Button::X)), (9, 1, PortAction::Release(Button::X))];
    assert_eq!(parse("+3..+9 B press x").unwrap(), expected);
    for line in ["3 B press x", "+3..9 B press x"] {
        assert!(parse(line).unwrap_err().to_string().contains("count from now"));
    }
}

#[test]
fn lines_may_come_in_any_order_case_and_spacing() {
    let text = "\u{FEFF}version 1\r\n\n20..30\tb  PRESS a # again\r10..20 B press A\n5 d2 plug vmu \"My #1.bin\"\n";
    let expected = [
        (5, 3, PortAction::PlugVmu { slot: 1, file: Some("tests/My #1.bin".into()) }),
        (10, 1, PortAction::Press(Button::A)),
        (20, 1, PortAction::Release(Button::A)),
        (20, 1, PortAction::Press(Button::A)),
        (30, 1, PortAction::Release(Button::A)),
    ];
    assert_eq!(events(text).unwrap(), expected);
}

#[test]
fn cues_are_heard_in_turn_and_start_the_count_again() {
    let text = "9 A press a\nAFTER \"aab\"\n2 A press b\n1 A press x\nafter go # twice\nafter go\n0 A press y";
    let script = InputScript::parse(text, Path::new("play.input")).unwrap();
    let times: Vec<_> = script.events().iter().map(|event| (event.cue, event.frame)).collect();
    assert_eq!(times, [(0, 9), (1, 1), (1, 2), (3, 0)]);

    let mut cues = script.cues();
    let heard: Vec<_> =
        "go aaab Go gogo go".bytes().zip(0..).filter_map(|(byte, at)| Some((at, cues.hear(byte)?))).collect();
    assert_eq!(heard, [(6, 1), (12, 2), (14, 3)]);
}

#[test]
fn typing_takes_four_frames_a_character() {
    let keys =
        [(7, 0xE1, true), (7, 0x0B, true), (9, 0xE1, false), (9, 0x0B, false), (11, 0x38, true), (13, 0x38, false)];
    let expected = keys.map(|(frame, key, is_down)| (frame, 1, PortAction::Key(key, is_down)));
    assert_eq!(events("7 B type H/").unwrap(), expected);
}

#[test]
fn an_error_names_the_line_and_the_cure() {
    for (line, cure) in [
        ("version 2", "update cargo-dc"),
        ("30 press", "a frame, a port and an action"),
        ("30 press start", "`press` is not a port"),
        ("-1 A unplug", "`-1` is not a frame"),
        ("9..9 A press a", "must end after"),
        ("1..9 A release a", "one frame"),
        ("1 A press q", "`q` is not a, b"),
        ("1 A1 press start", "mode or sleep"),
        ("1 A press key", "a port and its buttons"),
        ("1 A press key !", "without Shift"),
        ("1 A type é", "not on a US keyboard"),
        ("1 A type two words", "quotation marks"),
        ("1..9 A type x", "one frame"),
        ("1 A aim 640 0", "from 0 to 639"),
        ("1 A fill", "write a slot"),
        ("1 A2 slow -1", "milliseconds"),
        ("+1 A unplug", "leave out the +"),
        ("1 A stick 0,5 0", "from -1 to 1"),
        ("1 A stick nan 0", "from -1 to 1"),
        ("1 A trigger left -1", "from 0 to 1"),
        ("1 A plug vmu", "for a slot"),
        ("1 A1 plug vmu \"card", "not closed"),
        ("after", "what the program prints"),
        ("after \"\"", "what the program prints"),
        ("after level 2", "in quotation marks"),
        ("1 A jump", "`jump` is not press"),
    ] {
        let message = events(&format!("# first\n{line}")).unwrap_err();
        assert!(message.starts_with("tests/play.input:2: ") && message.contains(cure), "{line}: {message}");
    }
}

#[test]
fn any_words_give_ordered_events_or_an_error() {
    let mut random = Random(5);
    let columns: [&[&str]; 5] = [
        &["0", "7", "3..9", "..", "18446744073709551615", "é"],
        &["A", "d", "B1", "C2", "A3", "\""],
        &["press", "stick", "trigger", "plug", "unplug", "busy", "type", "fill", "slow"],
        &["", "a", "left", "1", "vmu", "controller", "#"],
        &["", "", "-1", "1e99", "\"\"", "x"],
    ];
    let mut accepted = 0;
    for _ in 0..40_000 {
        let text = [(); 2].map(|()| columns.map(|words| random.pick(words)).join(" ")).join("\n");
        if let Ok(events) = events(&text) {
            assert!(
                events.len() >= 2 && events.is_sorted_by_key(|event| event.0) && events.iter().all(|event| event.1 < 4)
            );
            accepted += 1;
        }
    }
    assert!(accepted > 10, "{accepted}");
}
