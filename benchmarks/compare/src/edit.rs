//! Times the way from an edit to the running crawler, in a copy of that package.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::tools;

const ROUNDS: usize = 3;
const RUN: &[&str] = &["run", "--on", "sim", "--headless", "--frames", "1"];

fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in from.read_dir()? {
        let entry = entry?;
        let target = to.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            copy_folder(&entry.path(), &target)?;
        } else {
            fs::copy(entry.path(), target)?;
        }
    }
    Ok(())
}

/// The copy is a workspace of its own, with what the package inherits from ours.
fn copy_crawler(package: &Path) -> Result<()> {
    let root = tools::root();
    copy_folder(&root.join("examples/crawler"), package)?;
    fs::copy(root.join("Cargo.lock"), package.join("Cargo.lock"))?;
    let workspace = fs::read_to_string(root.join("Cargo.toml"))?;
    let inherited = &workspace[workspace.find("[workspace.package]").context("nothing is inherited")?..];
    let inherited = inherited.replace("path = \"", &format!("path = \"{}/", root.display()));
    let manifest = package.join("Cargo.toml");
    Ok(fs::write(&manifest, fs::read_to_string(&manifest)? + &inherited)?)
}

/// Moves a file's lines down, which changes the program, and runs the tool. Gives the seconds that the tool took, and
/// those from its announcing the code generator to its next message.
fn edit_and(package: &Path, arguments: &[&str]) -> Result<(f64, Option<f64>)> {
    let source = package.join("src/game.rs");
    fs::write(&source, format!("\n{}", fs::read_to_string(&source)?))?;
    let start = Instant::now();
    let mut tool = tools::cargo_dc();
    tool.current_dir(package).args(arguments).args(["--target-dir", "target"]);
    let mut child = tool.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().context("cannot start cargo dc")?;
    let lines = BufReader::new(child.stderr.take().context("it has no messages")?).lines().map_while(Result::ok);
    let (lines, times): (Vec<String>, Vec<Instant>) = lines.map(|line| (line, Instant::now())).unzip();
    ensure!(child.wait()?.success(), "cargo dc failed:\n{}", lines.join("\n"));
    let announced = lines.iter().position(|line| line.trim_start().starts_with("Generating"));
    let generating = announced.and_then(|index| Some(*times.get(index + 1)? - times[index]));
    Ok((start.elapsed().as_secs_f64(), generating.map(|time| time.as_secs_f64())))
}

fn median(mut seconds: Vec<f64>) -> f64 {
    seconds.sort_by(f64::total_cmp);
    seconds[seconds.len() / 2]
}

pub fn time() -> Result<()> {
    let package = tools::work_folder("edit")?;
    copy_crawler(&package)?;
    edit_and(&package, RUN)?;
    let (mut whole, mut back_end) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        whole.push(edit_and(&package, RUN)?.0);
        // Without a disc, the next message comes as soon as the code is made.
        back_end.push(edit_and(&package, &["build", "--no-disc"])?.1.context("the edit made no new code")?);
    }
    let (whole, back_end) = (median(whole), median(back_end));
    println!(
        "edit to running crawler: {whole:.1} s, {back_end:.1} s ({:.0}%) in our back end",
        back_end / whole * 100.0
    );
    Ok(())
}
