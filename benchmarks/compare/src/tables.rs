//! Prints the comparisons, as Markdown.

use anyhow::{Result, ensure};
use benchmarks::{DECODERS, Listing};

use crate::ours::Measurements;
use crate::references::References;
use crate::rival::Rival;
use crate::size;

const MISCOMPILED: &str = "miscompiled";

fn print_row(cells: &[&dyn ToString]) {
    println!("|{}", cells.iter().map(|cell| format!(" {:>11} |", cell.to_string())).collect::<String>());
}

fn print_heading(cells: &[&dyn ToString]) {
    print_row(cells);
    println!("|{}", "-------------|".repeat(cells.len()));
}

fn shown(ratio: Option<f64>) -> String {
    ratio.map_or("".into(), |ratio| format!("{ratio:.2}"))
}

fn geometric_mean(ratios: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = ratios.len() as f64;
    (ratios.map(f64::ln).sum::<f64>() / count).exp()
}

fn print_summary(title: &str, ratios: &[(&Listing, f64)]) {
    let Some((worst, most)) = ratios.iter().max_by(|a, b| a.1.total_cmp(&b.1)) else { return };
    let mean = geometric_mean(ratios.iter().map(|(_, ratio)| *ratio));
    let (count, floats) = (ratios.len(), ratios.iter().filter(|(kernel, _)| kernel.is_float).count());
    println!(
        "{title}: geometric mean {mean:.3}, worst {most:.2} ({}); {count} count, {floats} floating-point",
        worst.name
    );
}

/// Prints our cycles beside GCC's, and gives the ratio if GCC got either level right.
fn print_cycles(rival: &Rival) -> Result<Option<f64>> {
    let runs = [rival.at("-O2")?, rival.at("-O3")?];
    let best = runs.into_iter().flatten().min_by_key(|run| run.cycles);
    let ratio = best.map(|run| rival.ours.cycles as f64 / run.cycles as f64);
    let [o2, o3] = runs.map(|run| run.map_or(MISCOMPILED.into(), |run| run.cycles.to_string()));
    let switches = best.map_or("".into(), |run| run.switches.to_string());
    print_row(&[&rival.name, &rival.ours.cycles, &o2, &o3, &switches, &shown(ratio)]);
    Ok(ratio)
}

/// Compares the kernels' speed, and then their size if that is wanted.
pub fn kernels(kernels: &[&Listing], with_size: bool) -> Result<()> {
    let names: Vec<&str> = kernels.iter().map(|kernel| kernel.name).collect();
    let measurements = Measurements::take(&names)?;
    let (mut ratios, mut is_right_when_small) = (Vec::new(), Vec::new());
    print_heading(&[&"Kernel", &"Our cycles", &"GCC -O2", &"GCC -O3", &"Switches", &"Ratio"]);
    for &kernel in kernels {
        let ours = measurements.checked(kernel)?;
        let rival = Rival { name: kernel.name, sources: &[&format!("kernels/{}.c", kernel.name)], part: None, ours };
        ratios.extend(print_cycles(&rival)?.map(|ratio| (kernel, ratio)));
        is_right_when_small.push(with_size && rival.at("-Os")?.is_some());
    }
    println!();
    print_summary("kernels", &ratios);
    if with_size {
        sizes(kernels, &is_right_when_small)?;
    }
    let floats = ratios.iter().filter(|(kernel, _)| kernel.is_float).count();
    let is_whole_suite = kernels.len() == benchmarks::KERNELS.len();
    ensure!(
        !is_whole_suite || (ratios.len() >= 12 && floats >= 4),
        "twelve kernels must count, four of them floating-point"
    );
    Ok(())
}

fn sizes(kernels: &[&Listing], is_right: &[bool]) -> Result<()> {
    let names: Vec<&str> = kernels.iter().map(|kernel| kernel.name).collect();
    let sizes = size::of_rust(&names)?.into_iter().zip(size::of_c(&names)?);
    let (mut of_code, mut with_data) = (Vec::new(), Vec::new());
    println!();
    print_heading(&[&"Kernel", &"Our code", &"GCC -Os", &"Ratio", &"Our data", &"GCC's data"]);
    for ((&kernel, &is_right), (ours, theirs)) in kernels.iter().zip(is_right).zip(sizes) {
        let ratio = ours.code as f64 / theirs.code as f64;
        if is_right {
            of_code.push((kernel, ratio));
            with_data.push((kernel, (ours.code + ours.data) as f64 / (theirs.code + theirs.data) as f64));
        }
        let verdict = if is_right { shown(Some(ratio)) } else { MISCOMPILED.into() };
        print_row(&[&kernel.name, &ours.code, &theirs.code, &verdict, &ours.data, &theirs.data]);
    }
    println!();
    print_summary("code size", &of_code);
    print_summary("code and data", &with_data);
    Ok(())
}

/// Compares our decoders with the reference ones.
pub fn decoders() -> Result<()> {
    let (references, measurements) = (References::find()?, Measurements::take(&DECODERS.map(|it| it.name))?);
    print_heading(&[&"Decoder", &"Our cycles", &"GCC -O2", &"GCC -O3", &"Switches", &"Ratio"]);
    // Most of Zstandard is miscompiled at both levels. The cycles of what is not are a lower bound for the whole.
    let rivals = [(references.lz4, None), (references.zstandard, Some("ZSTD_decompressSequences"))];
    for (decoder, (sources, part)) in DECODERS.iter().zip(rivals) {
        let sources: Vec<&str> = sources.iter().map(String::as_str).collect();
        print_cycles(&Rival { name: decoder.name, sources: &sources, part, ours: measurements.checked(decoder)? })?;
    }
    println!("\nzstandard: ours is the whole decoder, and GCC's only its loop over sequences");
    Ok(())
}
