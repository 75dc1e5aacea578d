//! `dc-sim`, as released.

use std::fs;

use dc_sim::{Broadcast, Button, CLOCK_HZ, Cable, Event, InputScript, Language, LoaderKind, Machine, Options, Pad};
use dc_sim::{Region, Rule, SOUND_RATE, Stop};

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/samples/0.1");
const START: u32 = 0x8C01_0000;
const REPLY: u32 = 0x8C10_0000;

/// Asks the controller in port A for its state, again and again.
const POLLER: &str = "
    mov.l maple, r1
    mov.l protection, r0; mov.l system, r2; mov.l r0, @(12, r2)
    mov.l speed, r0; mov.l r0, @r2
    mov #0, r0; mov.l r0, @(0x10, r1)
    mov #1, r0; mov.l r0, @(0x14, r1)
1:  mov.l table_address, r0; mov.l r0, @(4, r1)
    mov #1, r0; mov.l r0, @(0x18, r1)
2:  mov.l @(0x18, r1), r0; tst #1, r0; bf 2b
    bra 1b; nop
    .balign 4
maple: .long 0xA05F6C00
system: .long 0xA05F6C80
protection: .long 0x6155407F
speed: .long 0xC3500000
table_address: .long table - 0x80000000
    .balign 32
table: .long 0x80000001, 0x0C100000, 0x01002009, 0x01000000
";

fn machine(assembly: &str, options: Options) -> Machine {
    Machine::from_code(&dc_sh4::assemble_at(assembly, START).unwrap(), options).unwrap()
}

fn run_to_frame(machine: &mut Machine, frame: u64) {
    while machine.frames() < frame {
        assert_eq!(machine.run(CLOCK_HZ), Event::Frame);
    }
}

/// The controller as the program last heard of it.
fn pad(machine: &Machine) -> Pad {
    let mut reply = [0; 6];
    assert!(machine.read_memory(REPLY + 8, &mut reply));
    let [low, high, right, left, x, y] = reply;
    Pad { buttons: !u16::from_le_bytes([low, high]), stick: [x, y], triggers: [left, right] }
}

#[test]
fn the_first_releases_script_and_card_still_play() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["every-action.input", "one save.vmu"] {
        fs::copy(format!("{SAMPLES}/{name}"), folder.path().join(name)).unwrap();
    }
    let mut options = Options::default();
    options.input = InputScript::load(folder.path().join("every-action.input")).unwrap();
    assert!(options.input.files().eq(["one save.vmu", "disc 2.cdi"].map(|name| folder.path().join(name))));

    let machine = &mut machine(POLLER, options);
    run_to_frame(machine, 3);
    let buttons = Button::A.mask() | Button::Start.mask();
    assert_eq!(pad(machine), Pad { buttons, stick: [255, 0], triggers: [255, 0] });
    run_to_frame(machine, 5);
    assert_eq!(pad(machine), Pad::default());
    run_to_frame(machine, 9);
    let facts = ["A1 free", "B1 free", "B2 rumble", "disc state"].map(|key| machine.observe(key).unwrap());
    assert_eq!(facts, ["3", "198", "0", "open"]);
}

#[test]
fn a_script_of_a_later_version_is_refused() {
    let error = InputScript::parse("version 999", "later.input").unwrap_err();
    assert!(error.to_string().starts_with("later.input:1:"), "{error}");
}

#[test]
fn the_host_plays_watches_and_listens() {
    let machine = &mut machine(POLLER, Options::default());
    let held = Pad { buttons: Button::Y.mask(), stick: [1, 2], triggers: [3, 4] };
    machine.set_pad(0, held);
    machine.take_sound();
    run_to_frame(machine, 1);
    assert_eq!(pad(machine), held);
    machine.act("A release y").unwrap();
    run_to_frame(machine, 2);
    assert_eq!(pad(machine).buttons, 0);
    assert!(machine.act("A levitate").is_err());

    let due = machine.cycles() * u64::from(SOUND_RATE) / CLOCK_HZ;
    assert!(due.abs_diff(machine.take_sound().len() as u64) <= 1);
    let picture = machine.picture();
    assert_eq!(picture.rgb.len() as u32, 3 * picture.width * picture.height);
    assert!(machine.busy_cycles() <= machine.cycles() && machine.take_console().is_empty());
}

#[test]
fn a_broken_rule_stops_the_run_unless_it_is_allowed() {
    let stray = "mov.l 1f, r1; mov #7, r0; rts; mov.l r0, @r1; .balign 4; 1: .long 0x8C000200";
    let Event::Stopped(Stop::Broken { violation, backtrace, .. }) = machine(stray, Options::default()).run(1000) else {
        panic!("the write went unnoticed");
    };
    assert_eq!((violation.rule, violation.rule.name()), (Rule::LowMemory, "low-memory"));
    assert!(!backtrace.frames.is_empty() && Rule::ALL.contains(&violation.rule) && !violation.rule.cure().is_empty());

    let mut options = Options::default();
    (options.allowed, options.profile) = (vec!["low-memory".parse().unwrap()], true);
    let mut allowed = machine(stray, options);
    assert_eq!(allowed.run(1000), Event::Stopped(Stop::Exit(7)));
    assert!(allowed.profile().unwrap().flame_graph().contains("<svg"));
}

#[test]
fn a_debugger_steps_and_patches() {
    let machine = &mut machine("mov #1, r0; add #1, r0; rts; nop", Options::default());
    machine.break_at(&[START + 2]);
    assert_eq!((machine.run(1000), machine.take_pause()), (Event::Paused, Some(dc_gdb::Stop::Breakpoint)));
    assert_eq!(machine.registers()[0], 1);
    assert!(machine.write_memory(START + 2, &dc_sh4::assemble_at("add #8, r0", 0).unwrap()));
    machine.break_after_step();
    assert_eq!((machine.run(1000), machine.take_pause()), (Event::Paused, Some(dc_gdb::Stop::Stepped)));
    assert_eq!((machine.registers()[0], machine.watches_mut().len()), (9, 0));
}

#[test]
fn settings_keep_their_words() {
    let mut options = Options::default();
    let words = "cable=rgb region=europe language=french loader=ip seed=5 allow=uninitialised,misaligned";
    words.split(' ').filter_map(|word| word.split_once('=')).for_each(|(key, value)| options.set(key, value).unwrap());
    assert_eq!((options.cable, options.loader, options.seed), (Cable::Rgb, Some(LoaderKind::Ip), 5));
    let locale = options.locale;
    assert_eq!(
        (locale.region, locale.broadcast(), locale.language()),
        (Region::Europe, Broadcast::Pal, Language::French)
    );
    assert_eq!(options.allowed, [Rule::Uninitialized, Rule::Misaligned]);
    let _: Box<dyn std::error::Error> = options.set("cable", "string").unwrap_err().into();
}
