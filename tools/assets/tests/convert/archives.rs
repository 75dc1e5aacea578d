//! Other people's archives, and our packs.

use std::fs;
use std::path::Path;

use dc_assets::{PackSettings, Staged, pack, stage_disc, unpack};
use dc_formats::pack::Directory;
use serde_json::{Value, json};

use crate::Project;
use crate::support::{corpus, fuzz};

fn settings(table: Value) -> PackSettings {
    PackSettings::default().with_table(&table, Path::new("Cargo.toml")).unwrap()
}

fn noise(len: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(len as u64);
    (0..len).map(|_| random.u8(..)).collect()
}

/// A cfnptr pack of LZ4 items, with rubbish in its padding. The last item refers to the first.
fn cfnptr(is_windows: bool, items: &[(&str, &[u8])]) -> Vec<u8> {
    let mut file = [&b"PACK\x02\x02\x00\x00"[..], &(items.len() as u64).to_le_bytes(), &[9, 0, 0, 0, 0xAB]].concat();
    file.resize(if is_windows { 32 } else { 24 }, 0xCC);
    let mut first = None;
    for (n, (name, bytes)) in items.iter().enumerate() {
        let (packed, is_reference) = (lz4::block::compress(bytes, None, false).unwrap(), n + 1 == items.len());
        let here = (file.len() + if is_windows { 24 } else { 16 } + name.len()) as u64;
        let offset = if is_reference { first.unwrap() } else { here };
        first.get_or_insert(here);
        file.extend([packed.len(), bytes.len()].map(|len| (len as u32).to_le_bytes()).concat());
        let flags = name.len() as u64 | u64::from(is_reference) << 8;
        let words = if is_windows { vec![flags | !0 << 9, offset | !0 << 55] } else { vec![flags | offset << 9] };
        file.extend(words.into_iter().flat_map(u64::to_le_bytes).chain(name.bytes()));
        file.extend(packed.iter().filter(|_| !is_reference));
    }
    file
}

/// The parts of an AGS library that has one file in each.
fn clib(files: &[(&str, &[u8])]) -> Vec<Vec<u8>> {
    let count = (files.len() as u32).to_le_bytes();
    let head = |first_offset: u64| {
        let mut head = [&b"CLIB\x1A\x1E\0\0\0\0\0"[..], &count].concat();
        head.extend((0..files.len()).flat_map(|part| format!("game.{part:03}\0").into_bytes()).chain(count));
        for (part, (name, bytes)) in (0..).zip(files) {
            let place = [if part == 0 { first_offset } else { 7 }, bytes.len() as u64].map(u64::to_le_bytes);
            head.extend([name.as_bytes(), &[0, part], place.as_flattened()].concat());
        }
        head
    };
    let start = |part| if part == 0 { head(head(0).len() as u64) } else { [&b"CLIB\x1A\x1E"[..], &[part]].concat() };
    (0..).zip(files).map(|(part, (_, bytes))| [&start(part), *bytes].concat()).collect()
}

fn appended(program: &[u8], library: &[u8]) -> Vec<u8> {
    [program, library, &(program.len() as u64).to_le_bytes(), b"CLIB\x01\x02\x03\x04SIGE"].concat()
}

#[test]
fn the_corpus_unpacks_to_its_files_directly_and_through_our_pack() {
    for row in corpus::rows(&["pack", "ags", "bin"])
        .into_iter()
        .filter(|row| row.name.starts_with("pack/") || row.name.starts_with("clib/"))
    {
        let (facts, project) = (row.inspect().unwrap(), row.convert());
        let ours = project.output("").join(row.path.with_extension("pack").file_name().unwrap());
        for (archive, folder) in [(&row.path, "theirs"), (&ours, "ours")] {
            let files: Vec<_> = row.fact("path:size:sha").or(row.fact("name:size:sha")).unwrap().split(' ').collect();
            assert_eq!(
                [unpack(archive, &project.output(folder)).unwrap(), files.len()],
                [facts["items"].as_u64().unwrap() as usize; 2]
            );
            for file in files {
                let [name, _, sha, ..] = file.split(':').collect::<Vec<_>>()[..] else { panic!("{file}") };
                assert_eq!(corpus::sha(&project.read(&format!("{folder}/{name}"))), sha, "{name} in {}", row.name);
            }
        }
    }
}

#[test]
fn both_cfnptr_layouts_give_one_pack() {
    let items: [(&str, &[u8]); 3] = [("a", &[1; 99]), ("in\\b", b"two"), ("same", &[1; 99])];
    let [unix, windows] = [false, true].map(|is_windows| {
        let project = Project::new();
        project.put("old.PACK", cfnptr(is_windows, &items));
        assert_eq!(project.inspect("old.PACK").unwrap()["data_version"], 9);
        let ours = project.export("old.PACK", "new.pack").unwrap();
        let facts = Project::new().put("new.pack", &*ours).inspect("new.pack").unwrap();
        let files = facts["files"].as_array().unwrap();
        assert_eq!(files.iter().filter(|file| file["shares"].is_string()).count(), 1, "{facts}");
        assert_eq!(files.iter().filter(|file| file["sha"] == corpus::sha(&[1; 99])).count(), 2, "{facts}");
        fuzz::survive(&project, "old.PACK", "old.PACK", 150);
        unpack(&project.asset("old.PACK"), &project.output("../files")).unwrap();
        assert_eq!([&*project.read("../files/in/b"), &*project.read("../files/same")], [items[1].1, items[2].1]);
        project.export("old.PACK", "new.pack").unwrap()
    });
    assert_eq!(*unix, *windows);
}

#[test]
fn a_library_may_be_split_and_appended() {
    let (project, parts) = (Project::new(), clib(&[("one.txt", b"1"), ("two.txt", b"22"), ("three.txt", b"333")]));
    project.put("game.ags", &parts[0]).put("GAME.001", &parts[1]).assert_fails("its part \"game.002\" is missing");
    project.put("game.002", &parts[1]).assert_fails("game.002: this is part 1 of its library, where 2 is needed");
    let report = project.put("game.002", &parts[2]).convert().unwrap();
    assert!(matches!(&report.assets[..], [only] if only.outputs == ["game.pack"] && !only.may_pack));
    project.put("game.exe", appended(b"\x7FELF and so on", &parts[0]));
    assert_eq!(*project.export("game.exe", "exe.pack").unwrap(), *project.read("game.pack"));
    unpack(&project.output("exe.pack"), &project.output("files")).unwrap();
    assert_eq!(*project.read("files/three.txt"), *b"333");
    fuzz::survive(project.put("late.ags", appended(b"MZ", &parts[0])), "late.ags", "late.ags", 300);
}

#[test]
fn unpacking_harms_nothing() {
    let project = Project::new();
    let refusal =
        |file: Vec<u8>| unpack(&project.put("a", file).asset("a"), &project.output("x")).unwrap_err().to_string();
    for name in ["../escaped", "C:\\escaped", "a/../../escaped", "", "line\nbreak"] {
        assert!(refusal(clib(&[(name, b"x")]).remove(0)).contains("not a path inside the archive"));
    }
    assert!(refusal(cfnptr(false, &[("f", b"1"), ("f/g", b"1")])).contains("uses this name twice"));
    let mut enormous = cfnptr(false, &[("f", b"1"), ("g", b"1")]);
    enormous[28..32].fill(0xFF);
    assert!(refusal(enormous).contains("said to be 4096 MiB"));
    assert!(!project.output("").exists());
    fs::create_dir_all(project.output("x")).unwrap();
    fs::write(project.output("x/g"), "precious").unwrap();
    assert!(refusal(cfnptr(false, &[("f", b"1"), ("g", b"1")])).contains("g: it differs"));
    assert!(!project.output("x/f").exists());
}

#[test]
fn packs_share_align_and_store() {
    let project = Project::new();
    let (text, barely) = ("squeeze me ".repeat(9000).into_bytes(), [noise(20_000), vec![0; 600]].concat());
    let files =
        [("a/text", &text), ("b/same", &text), ("barely", &barely), ("empty", &Vec::new()), ("tiny", &noise(5))];
    files.iter().for_each(|(name, bytes)| _ = project.put(name, bytes));
    for (mode, threshold) in [("fast", 0.05), ("fast", 0.01), ("balanced", 0.05), ("raw", 0.05)] {
        let settings = settings(json!({ "mode": mode, "threshold": threshold, "data-version": 3 }));
        assert_eq!(pack(&project.asset(""), &project.output("a.pack"), &settings).unwrap().fresh, 4);
        let bytes = project.read("a.pack");
        let directory = Directory::parse(&*bytes, bytes.len() as u64).unwrap();
        let block = |name, index| directory.block(&directory.find(name).unwrap(), index).unwrap();
        assert_eq!((directory.data_version(), block("a/text", 3)), (3, block("b/same", 3)));
        assert_eq!(block("a/text", 0).stored_len < 500, mode != "raw");
        assert_eq!(block("barely", 0).stored_len < 20_600, threshold < 0.02);
        assert_eq!(
            [block("barely", 0).offset % 2048, block("tiny", 0).offset % 32, block("a/text", 1).offset % 32],
            [0; 3]
        );
        unpack(&project.output("a.pack"), &project.output(mode)).unwrap();
        assert!(files.iter().all(|(name, bytes)| *project.read(&format!("{mode}/{name}")) == ***bytes));
    }
}

#[test]
fn damage_to_our_pack_is_survived() {
    let (source, project) = (Project::new(), Project::new());
    source.put("a", "again and ".repeat(50)).put("b/c", noise(70));
    pack(&source.asset(""), &project.asset("a.pack"), &settings(json!({ "mode": "balanced" }))).unwrap();
    fuzz::survive(&project, "a.pack", "a.pack", 200);
}

#[test]
fn a_build_packs_only_what_changed_and_mends_a_damaged_pack() {
    let project = Project::new();
    project
        .put("a.txt", "a".repeat(999))
        .put("b.txt", "b")
        .put("in/loose.txt", "c")
        .set(json!({ "in": { "pack": false } }));
    let stage = || stage_disc(&project.convert().unwrap(), &project.output(""), &PackSettings::default()).unwrap();
    let Staged { folder: root, packs, .. } = stage();
    assert!(matches!(packs[..], [("resources.pack", summary)] if (summary.files, summary.fresh) == (2, 2)));
    assert_eq!(fs::read(root.join("in/loose.txt")).unwrap(), b"c");
    project.put("b.txt", "B");
    assert_eq!([stage().packs[0].1.fresh, stage().packs[0].1.fresh], [1, 0]);
    let whole = fs::read(root.join("resources.pack")).unwrap();
    fs::write(root.join("resources.pack"), [&whole[..whole.len() - 1], b"?"].concat()).unwrap();
    assert_eq!((stage().packs[0].1.fresh, fs::read(root.join("resources.pack")).unwrap()), (1, whole));
}

#[test]
fn staging_leaves_nothing_of_an_earlier_build() {
    let project = Project::new();
    project.put("a.txt", "a").put("in/loose.txt", "c").set(json!({ "in": { "pack": false } }));
    let stage = |mode| {
        stage_disc(&project.convert().unwrap(), &project.output(""), &settings(json!({ "mode": mode }))).unwrap().folder
    };
    let root = stage("fast");
    let whole = fs::read(root.join("resources.pack")).unwrap();
    fs::remove_dir_all(project.asset("in")).unwrap();
    fs::write(root.join("resources.pack"), &whole[..40]).unwrap();
    fs::write(root.join("../.tmp1.partial"), "half").unwrap();
    assert_eq!(fs::read_dir(stage("fast")).unwrap().count(), 1);
    assert_eq!(unpack(&root.join("resources.pack"), &project.asset("../back")).unwrap(), 1);
    assert!(!root.join("../.tmp1.partial").exists());
    assert!(stage("raw") == project.output("") && !root.exists());
}

#[test]
fn cfnptr_packs_before_2_2_have_shorter_headers() {
    for (minor, extra, data_version) in
        [(0, &[][..], json!(null)), (1, &[7, 0, 0, 0, 0xAA, 0xAA, 0xAA, 0xAA], json!(7))]
    {
        let header = [&b"PACK\x02"[..], &[minor, 0, 0], &1u64.to_le_bytes(), extra].concat();
        let place = (header.len() as u64 + 16 + 1) << 9 | 1;
        let project = Project::new();
        project.put("a.pack", [&header[..], &[0, 0, 0, 0, 2, 0, 0, 0], &place.to_le_bytes(), b"nhi"].concat());
        assert_eq!(project.inspect("a.pack").unwrap()["data_version"], data_version);
        unpack(&project.asset("a.pack"), &project.output("")).unwrap();
        assert_eq!(*project.read("n"), *b"hi");
    }
}

#[test]
fn sounds_may_have_a_pack_of_their_own() {
    let project = Project::new();
    let mut report = project.put("beep", "1").put("text", "2").convert().unwrap();
    report.assets[0].is_sound = true;
    for (apart, expected) in
        [(true, &[("resources.pack", 1), ("sounds.pack", 1)][..]), (false, &[("resources.pack", 2)])]
    {
        let Staged { folder: root, packs, .. } =
            stage_disc(&report, &project.output(""), &settings(json!({ "sound-pack": apart }))).unwrap();
        assert_eq!(packs.iter().map(|(name, summary)| (*name, summary.files)).collect::<Vec<_>>(), expected);
        assert_eq!(fs::read_dir(root).unwrap().count(), expected.len());
    }
}

#[test]
fn mistakes_in_the_settings_are_refused() {
    for (table, expected) in [
        (json!({ "data_version": 1 }), "did you mean `data-version`?"),
        (json!({ "mode": "zip" }), "the choices are balanced, fast, raw"),
        (json!({ "threshold": 5 }), "5 must be a number from 0 to 1"),
        (json!("fast"), "must be a table"),
    ] {
        let message = PackSettings::default().with_table(&table, Path::new("Cargo.toml")).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
