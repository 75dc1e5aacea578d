//! Cards and saves written here, read by other people's tools.

use std::process::Command;
use std::{env, fs};

use dc_maple::{CardImage, Icon, Save, Timestamp};

fn tool(variable: &str) -> Option<Command> {
    let program = env::var_os(variable);
    if program.is_none() {
        eprintln!("skipped: {variable} is not set");
    }
    program.map(Command::new)
}

fn output(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn save() -> Vec<u8> {
    let frames = [Icon::frame(|x, y| (x + y) as u8); 2];
    Save::new("Label", "A description", Icon::new([0xF123; 16], &frames), &[0xA5; 700]).to_bytes().unwrap()
}

/// `DC_VMU_TOOL` names dcvmstools.
#[test]
fn dcvmstools_reads_a_card() {
    let path = concat!(env!("CARGO_TARGET_TMPDIR"), "/card.bin");
    let run = |arguments: &[&str]| Some(output(tool("DC_VMU_TOOL")?.args(["-f", path]).args(arguments)));
    let time = Timestamp { year: 2021, month: 3, day: 18, hour: 8, minute: 21, second: 3 };
    let mut card = CardImage::formatted(time);
    card.write("FILLER", vec![1; 194 * 512], time).unwrap();
    card.write("MOVED.SAV", save(), time).unwrap();
    card.delete("FILLER").unwrap();
    card.write_minigame("GAME", vec![7; 4 * 512], time).unwrap();
    fs::write(path, card.as_bytes()).unwrap();
    let Some(listing) = run(&["dir"]) else { return };
    let listing = String::from_utf8(listing).unwrap().split_whitespace().collect::<Vec<_>>().join(" ");
    for part in ["2021-03-18 08:21:03 DATA 4 blocks MOVED.SAV", "GAME 4 blocks GAME", "8/200"] {
        assert!(listing.contains(part), "{listing}");
    }
    assert!(run(&["cat", "MOVED.SAV"]) == Some(save()) && run(&["cat", "GAME"]) == Some(vec![7; 4 * 512]));
}

/// `DC_VMU_PYTHON` names a Python that has the vmu-tools package.
#[test]
fn vmu_tools_agrees_on_the_header_and_crc() {
    const SCRIPT: &str = "import sys, vmut; save = vmut.load_vms(sys.argv[1]); info = save.info\n\
        print(info['description'].strip(), info['icon_count'], info['data_size']); print(save.generated_crc().hex())";
    let Some(mut python) = tool("DC_VMU_PYTHON") else { return };
    let (path, file) = (concat!(env!("CARGO_TARGET_TMPDIR"), "/save.vms"), save());
    fs::write(path, &file).unwrap();
    let printed = String::from_utf8(output(python.args(["-c", SCRIPT, path]))).unwrap();
    assert_eq!(printed, format!("A description 2 700\n{:02x}{:02x}\n", file[0x46], file[0x47]));
}
