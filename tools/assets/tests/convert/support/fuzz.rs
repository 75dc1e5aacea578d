//! Seeded mutation of sample files.

use std::fs;

use fastrand::Rng;

use super::Project;

/// What `DC_SOAK=1` multiplies the rounds by.
const SOAK_FACTOR: usize = 200;
const EXTREMES: [u32; 8] = [0, 1, 0x7F, 0xFF, 0xFFFF, 0x7FFF_FFFF, 0x8000_0000, 0xFFFF_FFFF];
const WORDS: [&str; 12] = ["", " ", "\n", "-", "-1", "0", "1e39", "nan", "99999999999999999999", "é", "\"", "[["];

/// Makes one to three changes of the sorts that break parsers.
pub fn mutate(sample: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = sample.to_vec();
    for _ in 0..random.usize(1..=3) {
        // Headers hold most of the sizes and offsets.
        let reach = if random.bool() { bytes.len() } else { bytes.len().min(128) };
        let at = random.usize(..=reach);
        let span = |len: usize| at..(at + len).min(bytes.len());
        let (range, new) = match random.u8(..8) {
            0 => (at..bytes.len(), Vec::new()),
            1 => (span(random.usize(1..32)), Vec::new()),
            2 => (at..at, bytes[span(random.usize(1..64))].to_vec()),
            3 => (span(random.usize(..3)), WORDS[random.usize(..WORDS.len())].into()),
            4 | 5 => {
                let range = span([1, 2, 4][random.usize(..3)]);
                (range.clone(), EXTREMES[random.usize(..EXTREMES.len())].to_le_bytes()[..range.len()].to_vec())
            }
            _ => (span(1), bytes[span(1)].iter().map(|byte| byte ^ 1 << random.u8(..8)).collect()),
        };
        bytes.splice(range, new);
    }
    bytes
}

/// `rounds`, or many more under `DC_SOAK=1`.
pub fn rounds(rounds: usize) -> usize {
    if super::is_soaking() { rounds * SOAK_FACTOR } else { rounds }
}

/// Damages the project's file `damaged` again and again, converting and inspecting `asset` each time. Each try must
/// succeed, or fail with an error that names a source; what it writes must pass `inspect` in turn.
#[track_caller]
pub fn survive(project: &Project, asset: &str, damaged: &str, count: usize) {
    let (sample, settings) = (fs::read(project.asset(damaged)).unwrap(), project.settings());
    let attempt = || {
        let inspected = project.inspect(asset).err();
        match dc_assets::convert(&[project.asset(asset)], &project.output(""), &settings) {
            Ok(dc_assets::Converted { files: written, .. }) => {
                let unreadable = written.iter().find_map(|path| dc_assets::inspect(path, &Default::default()).err());
                inspected.into_iter().chain(unreadable).collect()
            }
            Err(failure) => inspected.into_iter().chain(failure.0).collect::<Vec<_>>(),
        }
    };
    assert_eq!(attempt().first().map(ToString::to_string), None, "the sample itself must convert");
    let (mut random, mut refused) = (Rng::with_seed(sample.len() as u64), 0);
    for round in 0..rounds(count) {
        let bytes = mutate(&sample, &mut random);
        project.put(damaged, &bytes);
        let errors = attempt();
        refused += usize::from(!errors.is_empty());
        let is_fair = |error: &&dc_assets::Error| {
            error.path().starts_with(project.asset("")) && !error.to_string().contains("the converter crashed")
        };
        if let Some(error) = errors.iter().find(|error| !is_fair(error)) {
            let kept = std::env::temp_dir().join(format!("fuzz-{round}-{}", damaged.replace('/', "-")));
            fs::write(&kept, bytes).unwrap();
            panic!("{error}\nthe damaged file is kept as {}", kept.display());
        }
    }
    project.put(damaged, sample);
    assert!(refused > 0, "no damage to {damaged} was noticed");
}
