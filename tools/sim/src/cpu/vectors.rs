//! The single-instruction vectors of SingleStepTests/sh4, if they are beside the repository.

use std::collections::BTreeMap;
use std::path::Path;

use dc_sh4::{Inst, Op, resources};

use super::registers::{Registers, fpscr, sr};
use crate::word::{Word, low_bytes};
use crate::{Machine, Options, Rule, Symbols};

const CASE_WORDS: usize = 756 / 4;
const STATE_WORDS: usize = 69;
const INITIAL: usize = 3;
const FINAL: usize = INITIAL + STATE_WORDS + 2;
const STEPS: usize = FINAL + STATE_WORDS + 3;
const STEP_WORDS: usize = 9;
const OPCODES: usize = STEPS + 4 * STEP_WORDS + 2;

/// Memory as the vectors have it: every read gives the recorded value, whatever its address.
pub(crate) struct FlatMemory {
    start: u32,
    opcodes: [u16; 5],
    read_data: u64,
    reads: Vec<u32>,
    writes: Vec<(u32, u32)>,
}

impl FlatMemory {
    pub(crate) fn fetch(&self, address: u32) -> u16 {
        let offset = address.wrapping_sub(self.start);
        self.opcodes[if offset < 8 && offset.is_multiple_of(2) { offset as usize / 2 } else { 4 }]
    }

    pub(crate) fn read(&mut self, address: u32, size: u32) -> Word {
        self.reads.push(address);
        Word::new((self.read_data >> (32 * (self.reads.len() - 1))) as u32 & low_bytes(size))
    }

    pub(crate) fn write(&mut self, address: u32, size: u32, value: Word) {
        self.writes.push((address, value.value & low_bytes(size)));
    }
}

fn registers(state: &[u32]) -> Registers {
    let word = |index: usize| Word::new(state[index]);
    let [pc, gbr, status, ssr, spc, vbr, sgr, dbr, macl, mach, pr, fpscr, fpul] = std::array::from_fn(|n| word(56 + n));
    Registers {
        r: std::array::from_fn(word),
        bank: std::array::from_fn(|n| word(16 + n)),
        fr: std::array::from_fn(|n| word(24 + n)),
        xf: std::array::from_fn(|n| word(40 + n)),
        pc: pc.value,
        t: status.map(|bits| bits & 1),
        sr: status.value & sr::STORED,
        fpscr: fpscr.value & fpscr::STORED,
        fpul,
        mach,
        macl,
        pr,
        gbr,
        vbr,
        ssr,
        spc,
        sgr,
        dbr,
    }
}

/// The state that must match exactly: all but the FPU's front bank.
fn fixed_state(cpu: &Registers) -> Registers {
    // Their source never sets FPSCR's cause and flag fields.
    let fpscr = cpu.fpscr & !(fpscr::CAUSES | 0x1F << fpscr::FLAG_SHIFT);
    Registers { fpscr, fr: Default::default(), ..cpu.clone() }
}

struct Case {
    inst: Inst,
    before: Registers,
    expected: Registers,
    actual: Registers,
    has_same_accesses: bool,
    expevt: u32,
}

fn run(machine: &mut Machine, words: &[u32]) -> Case {
    let opcodes: [u16; 5] = std::array::from_fn(|n| words[OPCODES + n] as u16);
    let steps = || words[STEPS..].chunks(STEP_WORDS).take(4);
    let wide = |step: &[u32], at: usize| (step[at], u64::from(step[at + 2]) << 32 | u64::from(step[at + 1]));
    let read = steps().find(|step| step[0] & 1 != 0).map(|step| wide(step, 6));
    let write = steps().find(|step| step[0] & 2 != 0).map(|step| wide(step, 3));
    let before = registers(&words[INITIAL..]);
    let read_data = read.unwrap_or_default().1;
    machine.flat_memory =
        Some(FlatMemory { start: before.pc, opcodes, read_data, reads: Vec::new(), writes: Vec::new() });
    (machine.cpu, machine.stop, machine.onchip.expevt) = (before.clone(), None, 0);
    machine.handlers.clear();
    let end = machine.count_executed(|_| true) + 4;
    while machine.count_executed(|_| true) < end && machine.stop.is_none() {
        machine.refresh_mode();
        // The vectors run privileged and FPU instructions whatever SR says.
        machine.decoder.checks = super::decode::check::UNDEFINED;
        machine.interpret(0);
    }
    let memory = machine.flat_memory.take().unwrap();
    let written = memory.writes.iter().rev().fold(0, |all, &(_, value)| all << 32 | u64::from(value));
    Case {
        inst: dc_sh4::decode(opcodes[1]).unwrap(),
        before,
        expected: registers(&words[FINAL..]),
        actual: machine.cpu.clone(),
        has_same_accesses: memory.reads.first().copied() == read.map(|read| read.0)
            && memory.writes.first().map(|first| (first.0, written)) == write,
        expevt: machine.onchip.expevt,
    }
}

fn single(word: Word) -> f64 {
    f32::from_bits(word.value).into()
}

impl Case {
    /// Why the manual's result is not the recorded one, or `None` if there is no excuse.
    fn verdict(&self) -> Option<&'static str> {
        let Case { inst, before, expected, actual, .. } = self;
        let matches = |expected: &Registers| fixed_state(expected) == fixed_state(actual) && self.has_same_accesses;
        if matches(expected) && expected.fr == actual.fr {
            return Some("same");
        }
        let is_blocked = before.sr & sr::BL != 0;
        let reads = inst.reads(before.mode());
        let front = (0..16).filter(|&n| reads & resources::float(n) != 0).map(|n| &before.fr[usize::from(n)]);
        let back = before.xf.iter().filter(|_| reads & resources::BACK_BANK != 0);
        let has_denormal = front.chain(back).any(|word| f32::from_bits(word.value).is_subnormal());
        let with_bank_bit = Registers { sr: expected.sr | sr::RB, ..expected.clone() };
        match inst.op {
            Op::Trapa if is_blocked => Some("trapa while blocked resets"),
            Op::Trapa if self.expevt == 0x160 && actual.spc.value == before.pc + 4 => Some("trapa enters the handler"),
            Op::Sleep if actual.pc == before.pc + 8 => Some("sleep resumes after itself"),
            Op::Div1 if inst.n == inst.m => Some("div1 reads its divisor before shifting"),
            Op::LdcSr | Op::LdcSrInc | Op::Rte if !actual.is_privileged() && matches(&with_bank_bit) => {
                Some("SR.RB is kept in user mode")
            }
            Op::Rte if actual.pc == expected.pc && actual.r[1] != before.r[1] && changes_bank(before) => {
                Some("the slot of rte sees the restored bank")
            }
            Op::Fcnvsd | Op::Fcnvds if !before.mode().pr => Some("conversions are undefined while PR is clear"),
            Op::Ftrc
                if actual.fpul.value == 0x7FFF_FFFF
                    && matches(&Registers { fpul: actual.fpul, ..expected.clone() }) =>
            {
                Some("ftrc saturates at 0x7FFFFFFF")
            }
            _ if before.fpscr & fpscr::DN == 0 && (is_blocked || self.expevt == 0x120) && has_denormal => {
                Some("a denormal traps while DN is clear")
            }
            _ if matches(expected) => {
                (0..16).filter(|&n| actual.fr[n] != expected.fr[n]).map(|n| self.float_verdict(n)).min().flatten()
            }
            _ => None,
        }
    }

    fn float_verdict(&self, n: usize) -> Option<&'static str> {
        let Case { inst, before, expected, actual, .. } = self;
        let (ours, theirs) = (single(actual.fr[n]), single(expected.fr[n]));
        let pair = |cpu: &Registers| u64::from(cpu.fr[n & 14].value) << 32 | u64::from(cpu.fr[n | 1].value);
        let is_nan = if before.mode().pr {
            pair(actual) == 0x7FF7_FFFF_FFFF_FFFF && f64::from_bits(pair(expected)).is_nan()
        } else {
            actual.fr[n].value == 0x7FBF_FFFF && theirs.is_nan()
        };
        if is_nan {
            return Some("the quiet NaN has its top fraction bit clear");
        }
        let vector = |first: u8, index: usize| single(before.fr[usize::from(first) + index]);
        let terms = (0..4).map(|index| match inst.op {
            Op::Fipr => Some(vector(inst.n, index) * vector(inst.m, index)),
            Op::Ftrv => Some(vector(inst.n, index) * single(before.xf[4 * index + n % 4])),
            Op::Fsrra => Some(ours),
            _ => None,
        });
        let largest = terms.collect::<Option<Vec<_>>>()?.into_iter().fold(0.0, |a: f64, b| a.max(b.abs()));
        if (ours - theirs).abs() <= largest / f64::from(1 << 21) {
            Some("approximate instructions differ in their last bits")
        } else {
            (largest > f32::MAX.into()).then_some("an inner product is rounded only once, after its terms are added")
        }
    }
}

fn changes_bank(before: &Registers) -> bool {
    let uses_bank_1 = |status: u32| status & (sr::MD | sr::RB) == sr::MD | sr::RB;
    uses_bank_1(before.sr) != uses_bank_1(before.ssr.value)
}

#[test]
fn single_instructions_match_the_vectors_or_the_manual() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/sh4-vectors");
    let Ok(entries) = folder.read_dir() else { return eprintln!("skipped: {} is absent", folder.display()) };
    let options = Options { allowed: Rule::ALL.to_vec(), ..Options::default() };
    let mut machine = Machine::new(options, None, Symbols::default()).unwrap();
    let mut verdicts = BTreeMap::<_, usize>::new();
    let paths = entries.map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "bin")) {
        let bytes = std::fs::read(&path).unwrap();
        let words: Vec<u32> = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
        for (number, words) in words.chunks(CASE_WORDS).enumerate() {
            let case = run(&mut machine, words);
            let Case { inst, expected, actual, .. } = &case;
            let verdict = case
                .verdict()
                .unwrap_or_else(|| panic!("{path:?}, case {number}, `{inst}`:\n{expected:x?}\n{actual:x?}"));
            *verdicts.entry(verdict).or_default() += 1;
        }
    }
    assert_eq!(verdicts, BTreeMap::from(VERDICTS));
}

/// How many cases agree, and how many do not for each reason that docs/simulator.md gives.
const VERDICTS: [(&str, usize); 13] = [
    ("same", 9002),
    ("conversions are undefined while PR is clear", 75),
    ("the quiet NaN has its top fraction bit clear", 66),
    ("sleep resumes after itself", 40),
    ("approximate instructions differ in their last bits", 33),
    ("SR.RB is kept in user mode", 29),
    ("trapa enters the handler", 21),
    ("trapa while blocked resets", 19),
    ("the slot of rte sees the restored bank", 17),
    ("div1 reads its divisor before shifting", 6),
    ("ftrc saturates at 0x7FFFFFFF", 6),
    ("a denormal traps while DN is clear", 5),
    ("an inner product is rounded only once, after its terms are added", 1),
];
