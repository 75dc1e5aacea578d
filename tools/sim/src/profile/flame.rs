//! Drawing call stacks as a flame graph.

use std::collections::BTreeMap;
use std::fmt::Write;

use crate::word::noise;

const WIDTH: f64 = 1200.0;
const ROW_HEIGHT: usize = 17;
const CHARACTER_WIDTH: f64 = 6.7;
const NARROWEST: f64 = 0.2;

struct Bar<'a> {
    name: &'a str,
    depth: usize,
    start: u64,
    cycles: u64,
}

/// Merges the stacks' common beginnings, which their order makes neighbours.
fn bars(stacks: &BTreeMap<Vec<String>, u64>) -> Vec<Bar<'_>> {
    let mut bars = vec![Bar { name: "all", depth: 0, start: 0, cycles: 0 }];
    let mut open = vec![0];
    for (stack, cycles) in stacks {
        let shared = stack.iter().zip(&open[1..]).take_while(|&(name, &bar)| name == bars[bar].name).count();
        open.truncate(1 + shared);
        for name in &stack[shared..] {
            let bar = Bar { name, depth: open.len(), start: bars[0].cycles, cycles: 0 };
            open.push(bars.len());
            bars.push(bar);
        }
        open.iter().for_each(|&bar| bars[bar].cycles += cycles);
    }
    bars
}

pub(super) fn draw(stacks: &BTreeMap<Vec<String>, u64>) -> String {
    let mut bars = bars(stacks);
    let total = bars[0].cycles.max(1) as f64;
    let pixels = |cycles: u64| cycles as f64 / total * WIDTH;
    bars.retain(|bar| bar.depth == 0 || pixels(bar.cycles) >= NARROWEST);
    let height = (bars.iter().map(|bar| bar.depth).max().unwrap_or(0) + 1) * ROW_HEIGHT;
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" font-family=\"monospace\" font-size=\"11\">\n\
         <rect width=\"{WIDTH}\" height=\"{height}\" fill=\"white\"/>\n"
    );
    for Bar { name, depth, start, cycles } in bars {
        let (x, y, width) = (pixels(start), height - (depth + 1) * ROW_HEIGHT, pixels(cycles));
        let shade = name.bytes().fold(0, |hash, byte| noise(hash, byte.into()));
        let (green, blue) = (130 + shade % 100, 60 + (shade >> 8) % 40);
        let share = 100.0 * cycles as f64 / total;
        let _ = writeln!(
            svg,
            "<g><title>{}: {cycles} cycles, {share:.1}%</title>\
             <rect x=\"{x:.1}\" y=\"{y}\" width=\"{width:.1}\" height=\"{}\" fill=\"rgb(245,{green},{blue})\"/>\
             <text x=\"{:.1}\" y=\"{}\">{}</text></g>",
            escape(name),
            ROW_HEIGHT - 1,
            x + 3.0,
            y + 12,
            escape(&label(name, ((width - 6.0) / CHARACTER_WIDTH) as usize)),
        );
    }
    svg + "</svg>\n"
}

/// The end of a path says more than its beginning.
fn label(name: &str, room: usize) -> String {
    match name.chars().count() {
        length if length <= room => name.to_owned(),
        _ if room < 4 => String::new(),
        length => "…".chars().chain(name.chars().skip(length + 1 - room)).collect(),
    }
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(char::is_control, "")
}
