//! The tile accelerator against lxdream's test data, which holds what a console left in video memory for each input.

use std::path::PathBuf;

use super::bench::Bench;
use super::steps::{Console, ERRORS, EVENTS, LIST_EVENTS, PVR, TA, VRAM};
use crate::Rule;

const FILES: [&str; 6] = ["testta", "testta2", "testta3", "testta4", "testta5", "testta6"];
const FILL: u32 = 0xFEFE_FEFE;

/// TA_ALLOC_CTRL, the grid, the parameters' base and limit, the lists' base and limit, and the first extra block.
const USUAL_CONFIG: [u32; 7] = [0x0011_1111, 0x000E_0013, 0x1_0000, 0x2_0000, 0x7_0000, 0x6_0000, 0x7_0000];

struct Case {
    name: String,
    blocks: Vec<(String, Vec<u32>)>,
}

impl Case {
    fn block(&self, name: &str) -> Option<&[u32]> {
        self.blocks.iter().find(|(own, _)| own == name).map(|(_, words)| words.as_slice())
    }
}

fn parse(text: &str) -> Vec<Case> {
    let mut cases: Vec<Case> = Vec::new();
    for mut line in text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if let Some(name) = line.strip_prefix('[') {
            cases.push(Case { name: name.trim_end_matches(']').to_string(), blocks: Vec::new() });
            continue;
        }
        let blocks = &mut cases.last_mut().unwrap().blocks;
        if let Some((name, rest)) = line.split_once('=') {
            blocks.push((name.trim().to_string(), Vec::new()));
            line = rest;
        }
        let word = |text: &str| match text.contains('.') {
            true => (text.parse::<f64>().unwrap() as f32).to_bits(),
            false => u32::from_str_radix(text, 16).unwrap(),
        };
        blocks.last_mut().unwrap().1.extend(line.split_whitespace().map(word));
    }
    cases
}

fn compare(what: &str, found: &[u32], expected: &[u32]) -> Result<(), String> {
    if found == expected {
        Ok(())
    } else {
        Err(format!("{what}:\n  found    {found:08X?}\n  expected {expected:08X?}"))
    }
}

fn check(bench: &mut Bench, case: &Case) -> Result<(), String> {
    let config: [u32; 7] = case.block("config").map_or(USUAL_CONFIG, |words| words.try_into().unwrap());
    let [allocation, grid, parameters, _, lists, _, extra] = config;
    bench.set_pvr(&[(0x08, 1), (0x08, 0)]);
    bench.put(EVENTS, !0);
    bench.put(ERRORS, !0);
    bench.put_words(VRAM, &[FILL; 0x9_0000 / 4]);
    for (offset, value) in [0x140, 0x13C, 0x128, 0x130, 0x124, 0x12C, 0x164].into_iter().zip(config) {
        bench.put(PVR + offset, value);
    }
    bench.begin_lists();
    bench.burst(TA, case.block("input").unwrap());
    bench.run_for(10_000);

    let stored = (bench.get(PVR + 0x138) - (parameters & !3)) / 4;
    let found: Vec<u32> = (0..stored).map(|index| bench.get(VRAM + (parameters + 4 * index) % (8 << 20))).collect();
    compare("parameters", &found, case.block("output").unwrap())?;

    let (events, errors) = (bench.get(EVENTS), bench.get(ERRORS));
    let wanted = case.block("error").unwrap_or(&[]);
    let happened =
        |&number: &u32| if number < 32 { events >> number & 1 != 0 } else { errors >> (number - 64) & 1 != 0 };
    if !wanted.iter().all(happened) || case.block("error").is_none() && errors != 0 {
        return Err(format!("events {events:#x} and errors {errors:#x}, where {wanted:X?} were expected"));
    }

    let block_words = [0, 1, 2, 3, 4].map(|list| [0, 8, 16, 32][(allocation >> (4 * list) & 3) as usize]);
    let (columns, rows) = ((grid & 0xFFFF) + 1, (grid >> 16) + 1);
    for (name, entries) in &case.blocks {
        let Some(place) = name.strip_prefix("tile ") else { continue };
        let numbers: Vec<u32> = place.split([' ', 'x']).map(|number| number.parse().unwrap()).collect();
        let (list, tile) = (numbers[0] as usize - 1, numbers.get(1..3).map_or(0, |xy| xy[1] * columns + xy[0]));
        let size = block_words[list];
        let start = lists + 4 * (block_words[..list].iter().sum::<u32>() * columns * rows + size * tile);
        let expected: Vec<u32> =
            entries.iter().copied().chain([0xF000_0000]).chain([FILL; 32]).take(size as usize).collect();
        compare(name, &bench.get_words(VRAM + start, size as usize), &expected)?;
        if events & LIST_EVENTS[list] == 0 {
            return Err(format!("{name}: no end event"));
        }
    }

    if let Some(expected) = case.block("plist") {
        let next = 4 * bench.get(PVR + 0x134);
        let (start, end) = if allocation >> 20 & 1 == 1 { (next, extra) } else { (extra, next + 4 * block_words[0]) };
        compare("extra blocks", &bench.get_words(VRAM + start, (end - start) as usize / 4), expected)?;
        compare("before the extra blocks", &bench.get_words(VRAM + start - 32, 8), &[FILL; 8])?;
    }
    Ok(())
}

#[test]
fn the_tile_accelerator_leaves_what_a_console_does() {
    let Some(folder) = std::env::var_os("DC_LXDREAM_TESTS").map(PathBuf::from) else {
        return eprintln!("skipped: set DC_LXDREAM_TESTS to the test folder of lxdream's source");
    };
    let read = |name: &str| parse(&std::fs::read_to_string(folder.join(name).with_extension("data")).unwrap());
    let cases: Vec<Case> = FILES.into_iter().flat_map(read).collect();
    // The cases ran one after another, and some use face colours that an earlier one left.
    let bench = &mut Bench::new();
    let failures: Vec<String> =
        cases.iter().filter_map(|case| Some(format!("[{}] {}", case.name, check(bench, case).err()?))).collect();
    assert!(
        cases.len() > 100 && failures.is_empty(),
        "{} of {}:\n{}",
        failures.len(),
        cases.len(),
        failures.join("\n")
    );
    eprintln!("{} cases agree", cases.len());

    // What a console makes of malformed input, which lxdream's own suite leaves out too. We only report it.
    for case in read("testta-fail") {
        bench.broken();
        let agrees = check(bench, &case).is_ok();
        assert!(bench.broken().contains(&Rule::TaSequence) || agrees, "{}", case.name);
    }
}
