//! `.dcstory` with its saved state, and `.dcadv`. The checks also serve for what their sources become today.

use dc_formats::adventure::{Script, Sort, Table, Thing, Verb};
use dc_formats::story::{Binding, Program, Runner, Stop, Value};
use dc_formats::{Buffer, scene};

use super::sample;

fn runner(file: &[u8]) -> Runner {
    Runner::new(Program::parse(file).unwrap().into(), 1).unwrap()
}

fn play(runner: &mut Runner, choice: Option<usize>) -> String {
    let mut transcript = String::new();
    choice.into_iter().for_each(|choice| runner.choose(choice).unwrap());
    runner.transcribe(&mut transcript).unwrap();
    transcript
}

fn assert_has_paid(runner: &Runner) {
    let goods = Value::List(["goods.flour", "goods.bran", "goods.oats"].map(String::from).into());
    let values = [1.into(), 4.5.into(), "friend".into(), goods, Value::Target("farewell".into())];
    assert_eq!(["coins", "weight", "name", "goods", "next"].map(|name| runner.get(name)), values.map(Some));
    assert_eq!(["miller.paid", "farewell"].map(|name| runner.visits(name)), [Some(1), Some(0)]);
}

const FAREWELL: &str = "Leave now. Goodbye after 1 visit and 1 turn.\n";

fn check_story(mut runner: Runner) {
    let greeting = "Morning, Wren.\n# tags: warm\nYou carry flour, oats and 3 coins.\n\n1: Ask\n2: Pay\n3: Leave.\n?> ";
    assert_eq!(play(&mut runner, None), greeting);
    assert_eq!(play(&mut runner.clone(), Some(0)), "It rains.\n");
    let paid = "Ding.\n3 goods weigh 4.5; odd.\nBack again, friend.\n# tags: warm\n\
                You carry flour, bran, oats and 1 coins.\n\n1: Ask\n2: Leave.\n?> ";
    assert_eq!(play(&mut runner, Some(1)).trim_start(), paid);
    assert_has_paid(&runner);
    assert_eq!(play(&mut runner, Some(1)), FAREWELL);
    // A story that is compiled anew may lose its place, but never its variables.
    runner.load(&sample("mill.story-state")).unwrap();
    assert_has_paid(&runner);
}

fn check_things(things: &[Thing]) {
    let [yard, wren, tam, coin] = things else { panic!() };
    assert_fields!(yard, name: "yard", sort: Sort::Room, title: "The yard", scene: Some("yard.dcscene"));
    assert_fields!(yard, music: Some("beep.dcsnd"), keeps_place: true);
    assert_fields!(yard.handlers.iter().next().unwrap(), verb: Verb::FirstEnter, script: Script::Knot("miller"));
    assert_fields!(wren, name: "wren", sort: Sort::Character, room: Some(0), at: "hero", position: None);
    assert_fields!(wren.inventory.iter().next().unwrap(), item: 3, count: 3);
    assert_fields!(tam, name: "tam", title: "Old Tam", description: "Floury.", color: [255, 192, 128, 255]);
    assert_fields!(tam, position: Some([4.0, 0.0, -2.0]), facing: std::f32::consts::FRAC_PI_2, cursor: Some(0));
    assert_fields!(tam, prefab: Some("turret.dcprefab"), views: [None, Some(0), None]);
    assert_fields!(tam.settings.iter().next().unwrap(), property: 0, value: scene::Value::Integer(7));
    let handler = tam.handlers.iter().next().unwrap();
    assert_fields!(handler, verb: Verb::UseItem, item: Some(3), script: Script::Knot("miller.paid"));
    assert_fields!(coin, name: "coin", sort: Sort::Item, room: None, is_portable: true);
    assert_fields!(coin.icon.unwrap(), path: "hero.dcspr", name: Some("idle"));
}

fn check_adventure(table: Table) {
    assert_fields!(table.options, title: "The Mill", player: 1, start_room: Some(0), reach: 4.0, fade: 0.5);
    assert_fields!(table.options, has_controls: false, font: None, inventory_title: "Bag", inventory_help: "Pick one");
    assert_eq!(table.options.unhandled, Some(Script::Function("shrug")));
    check_things(&Vec::from_iter(table.things));
    let (view, cursor) = (table.views.iter().next().unwrap(), table.cursors.iter().next().unwrap());
    assert_fields!(view, name: "stroll", sprites: Some("hero.dcspr"), animation: "walk", speed: 1.5);
    assert_fields!(view, size: [1.0, 2.0], sound: Some("beep.dcsnd"));
    assert_fields!(cursor, name: "knock", size: [16.0; 2], hotspot: [0.0, 0.25], height: 3.0, text: "Knock on {name}");
    assert_fields!(cursor.icon.unwrap(), path: "stone.dctex", name: None);
    let music = table.clip_types.iter().next().unwrap();
    assert_fields!(music, clip_type: 1, channels: Some(2), replaces: Some(true), crossfade: Some(2.0));
    assert_fields!(music, volume: Some(0.75), pauses_with_game: Some(false));
    let [trust, motto] = Vec::from_iter(table.properties)[..] else { panic!() };
    assert_fields!(trust, name: "trust", default: scene::Value::Integer(2), applies: [false, true, false]);
    assert_fields!(motto, name: "motto", default: scene::Value::Text("grind"), applies: [true; 3]);
}

/// `open` gives a converted file by its name.
pub fn check(open: impl Fn(&str) -> Buffer) {
    check_story(runner(&open("mill.dcstory")));
    check_adventure(Table::parse(&open("mill.dcadv")).unwrap());
}

#[test]
fn stories_and_adventures_open() {
    check(sample);
}

#[test]
fn a_saved_story_goes_on_where_it_was() {
    let mut runner = runner(&sample("mill.dcstory"));
    assert_eq!(runner.load(&sample("mill.story-state")), Ok(true));
    assert_eq!(Vec::from_iter(runner.choices().map(|choice| &*choice.text)), ["Ask", "Leave."]);
    assert_eq!(play(&mut runner, Some(1)), FAREWELL);
}

#[test]
fn a_game_drives_a_story() {
    let mut runner = runner(&sample("mill.dcstory"));
    let program = runner.program();
    assert_eq!(Vec::from_iter(program.externals()), [("price", 1)]);
    assert!(program.knots().any(|knot| knot == "miller.paid") && program.variables().any(|name| name == "coins"));
    runner.set("coins", &10.into()).unwrap();
    runner.start("miller.paid", &[]).unwrap();
    assert_eq!(runner.run(&|_| Binding::Query), Ok(Stop::Call(0, vec![Value::Int(2)])));
    runner.answer(&Value::Int(6)).unwrap();
    assert!(matches!(runner.run(&|_| Binding::Query), Ok(Stop::Line(_))));
    assert_eq!(runner.get("coins").and_then(|coins| coins.as_int()), Some(4));
    runner.stop();
    assert!(!runner.can_run() && runner.start("nowhere", &[]).unwrap_err().to_string().contains("nowhere"));
}
