//! Where the cycles and the cache misses go.

mod flame;

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::ops::{AddAssign, Sub};

use crate::memory::RAM_SIZE;
use crate::onchip::NEVER;
use crate::{Location, Machine};

/// Busy cycles between samples of the call stack. A prime, so as not to fall in step with a loop.
const SAMPLE_INTERVAL: u64 = 4999;
const PAGE_INSTRUCTIONS: usize = 1024;
const RAM_START: u32 = 0x8C00_0000;

/// What some code has cost. A stall counts against the instruction that waited.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cost {
    /// Modelled cycles, without sleep and skipped waits.
    pub cycles: u64,
    /// Misses in the instruction cache.
    pub instruction_misses: u64,
    /// Misses in the operand cache.
    pub operand_misses: u64,
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Cost) {
        self.cycles += other.cycles;
        self.instruction_misses += other.instruction_misses;
        self.operand_misses += other.operand_misses;
    }
}

impl Sub for Cost {
    type Output = Cost;
    fn sub(self, other: Cost) -> Cost {
        Cost {
            cycles: self.cycles - other.cycles,
            instruction_misses: self.instruction_misses - other.instruction_misses,
            operand_misses: self.operand_misses - other.operand_misses,
        }
    }
}

#[derive(Default)]
pub(crate) struct Profiler {
    /// The cost of each instruction of RAM, in pages that are made when first used.
    pages: Vec<Vec<Cost>>,
    charged: Cost,
    /// Cycles for each call stack, innermost address first.
    stacks: HashMap<Vec<u32>, u64>,
    sampled: u64,
}

/// Where a run's cycles went.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Profile {
    /// The cost of each function's own code, dearest first, wherever it was inlined. What it has
    /// inlined from the standard library counts as its own.
    pub functions: Vec<(String, Cost)>,
    /// The cost of each source line, dearest first.
    pub lines: Vec<(Location, Cost)>,
    /// Cycles spent asleep or in skipped waits.
    pub idle_cycles: u64,
    /// Sampled cycles for each chain of functions, outermost first.
    stacks: BTreeMap<Vec<String>, u64>,
}

impl Machine {
    #[inline(never)]
    pub(crate) fn charge_profile(&mut self) {
        let [instruction_misses, operand_misses] = self.misses();
        let total = Cost { cycles: self.busy_cycles(), instruction_misses, operand_misses };
        let Some(profiler) = &mut self.profiler else { return };
        let index = (self.cpu.pc % RAM_SIZE / 2) as usize;
        if profiler.pages.len() <= index / PAGE_INSTRUCTIONS {
            profiler.pages.resize(index / PAGE_INSTRUCTIONS + 1, Vec::new());
        }
        let page = &mut profiler.pages[index / PAGE_INSTRUCTIONS];
        page.resize(PAGE_INSTRUCTIONS, Cost::default());
        page[index % PAGE_INSTRUCTIONS] += total - std::mem::replace(&mut profiler.charged, total);
    }

    /// Samples the call stack if that is due, and returns the cycle when it next is.
    pub(crate) fn sample_profile(&mut self) -> u64 {
        let Some(mut profiler) = self.profiler.take() else { return NEVER };
        let busy = self.busy_cycles();
        if busy >= profiler.sampled + SAMPLE_INTERVAL {
            let stack = self.call_stack().into_iter().map(|(address, _)| address).collect();
            *profiler.stacks.entry(stack).or_default() += busy - std::mem::replace(&mut profiler.sampled, busy);
        }
        let next = self.cycles() + (profiler.sampled + SAMPLE_INTERVAL - busy);
        self.profiler = Some(profiler);
        next
    }

    /// The profile so far, if [`Options::profile`](crate::Options::profile) asked for one.
    pub fn profile(&self) -> Option<Profile> {
        let profiler = self.profiler.as_ref()?;
        let name = |location: &Location| location.function.clone().unwrap_or_else(|| "?".into());
        let locate = |address: u32| {
            let locations = self.symbols.locate(address);
            if locations.is_empty() { vec![Location::default()] } else { locations }
        };
        let (mut functions, mut lines) = (BTreeMap::<_, Cost>::new(), BTreeMap::<_, Cost>::new());
        for (number, page) in profiler.pages.iter().enumerate() {
            for (index, &cost) in page.iter().enumerate().filter(|(_, cost)| **cost != Cost::default()) {
                let locations = locate(RAM_START + 2 * (number * PAGE_INSTRUCTIONS + index) as u32);
                let place =
                    locations.iter().find(|place| !is_standard(place)).unwrap_or(&locations[locations.len() - 1]);
                *functions.entry(name(place)).or_default() += cost;
                *lines.entry(place.clone()).or_default() += cost;
            }
        }
        let mut stacks = BTreeMap::new();
        for (addresses, cycles) in &profiler.stacks {
            let locations = addresses.iter().flat_map(|&address| locate(address)).rev();
            *stacks.entry(locations.map(|location| name(&location)).collect()).or_default() += cycles;
        }
        let idle_cycles = self.cycles() - self.busy_cycles();
        Some(Profile { functions: dearest_first(functions), lines: dearest_first(lines), idle_cycles, stacks })
    }
}

/// Whether a place is in Rust's standard library, whose lines seldom say what a program was doing.
fn is_standard(place: &Location) -> bool {
    place.file.as_ref().is_some_and(|file| file.starts_with("/rustc/"))
}

fn dearest_first<T>(costs: BTreeMap<T, Cost>) -> Vec<(T, Cost)> {
    let mut costs: Vec<_> = costs.into_iter().collect();
    costs.sort_by_key(|(_, cost)| std::cmp::Reverse(cost.cycles));
    costs
}

impl Profile {
    /// Two tables as text: by function, and by line.
    pub fn report(&self) -> String {
        let busy: u64 = self.functions.iter().map(|(_, cost)| cost.cycles).sum();
        let mut text = format!("{busy} busy and {} idle cycles (modelled)\n", self.idle_cycles);
        let functions = self.functions.iter().map(|(name, cost)| (name.clone(), cost)).collect();
        let lines: Vec<_> = self.lines.iter().map(|(location, cost)| (location.to_string(), cost)).collect();
        for (title, rows) in [("function", functions), ("line", lines)] {
            let _ = writeln!(text, "\n{:>12} {:>6} {:>10} {:>10}  {title}", "cycles", "share", "I-misses", "D-misses");
            for (name, Cost { cycles, instruction_misses, operand_misses }) in rows {
                let share = 100.0 * *cycles as f64 / busy.max(1) as f64;
                let _ = writeln!(text, "{cycles:12} {share:5.1}% {instruction_misses:10} {operand_misses:10}  {name}");
            }
        }
        text
    }

    /// The sampled call stacks, inlined functions included, as an SVG flame graph.
    pub fn flame_graph(&self) -> String {
        flame::draw(&self.stacks)
    }
}
