//! Matching an instruction's text against the table.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::Outcome;
use super::source::operands;
use crate::row::{Operand, Role};
use crate::{Inst, Op};

/// An instruction whose immediate is still text.
pub(super) struct Matched {
    pub(super) inst: Inst,
    pub(super) expression: Option<String>,
}

static BY_MNEMONIC: LazyLock<HashMap<&str, Vec<Op>>> = LazyLock::new(|| {
    let mut map: HashMap<_, Vec<_>> = HashMap::new();
    for &op in Op::ALL {
        map.entry(op.mnemonic()).or_default().push(op);
    }
    map
});

const SPECIAL_REGISTERS: [&str; 14] =
    ["sr", "gbr", "vbr", "ssr", "spc", "sgr", "dbr", "mach", "macl", "pr", "fpul", "fpscr", "xmtrx", "pc"];

pub(super) fn match_instruction(mnemonic: &str, arguments: &str) -> Outcome<Matched> {
    let canonical = match mnemonic {
        "bt.s" => "bt/s",
        "bf.s" => "bf/s",
        "fmov.s" | "fmov.d" => "fmov",
        "muls" => "muls.w",
        "mulu" => "mulu.w",
        other => other,
    };
    let ops = BY_MNEMONIC.get(canonical).ok_or_else(|| format!("`{mnemonic}` is not an SH-4 instruction"))?;
    let arguments = operands(arguments);
    ops.iter().find_map(|&op| match_op(op, &arguments)).ok_or_else(|| {
        let forms: Vec<_> = ops.iter().map(|op| format!("`{}`", op.row().syntax)).collect();
        format!("the operands fit no form of `{mnemonic}`: {}", forms.join(", "))
    })
}

fn match_op(op: Op, arguments: &[&str]) -> Option<Matched> {
    let expected = op.row().operands();
    if expected.len() != arguments.len() {
        return None;
    }
    let mut matched = Matched { inst: Inst::new(op, 0, 0, 0), expression: None };
    let mut float_kinds = Vec::new();
    for (&operand, text) in expected.iter().zip(arguments) {
        matched.operand(operand, text)?;
        if matches!(operand, Operand::Float(_)) {
            float_kinds.push(numbered(text, "fr", 16).is_some());
        }
    }
    // `fadd fr1,dr2` mixes singles and doubles.
    float_kinds.windows(2).all(|pair| pair[0] == pair[1]).then_some(matched)
}

impl Matched {
    fn operand(&mut self, operand: Operand, text: &str) -> Option<()> {
        let op = self.inst.op;
        let address = || Some(text.strip_prefix('@')?.trim_start());
        let pair = || {
            let inside = address()?.strip_prefix('(')?.strip_suffix(')')?;
            <[&str; 2]>::try_from(operands(inside)).ok()
        };
        let displacement_from =
            |base: &str| pair().filter(|[disp, b]| b.eq_ignore_ascii_case(base) && !is_register(disp));
        let (role, number) = match operand {
            Operand::General(role) => (role, general(text)?),
            Operand::Bank(role) => (role, bank(text)?),
            Operand::Float(role) => (role, float(op, text)?),
            Operand::Pair(role) => (role, numbered(text, "dr", 16)?),
            Operand::Vector(role) => (role, numbered(text, "fv", 16)?),
            Operand::Indirect(role) => (role, general(address()?)?),
            Operand::Increment(role) => (role, general(address()?.strip_suffix('+')?)?),
            Operand::Decrement(role) => (role, general(address()?.strip_prefix('-')?)?),
            Operand::Indexed(role) => (role, general(pair().filter(|[index, _]| general(index) == Some(0))?[1])?),
            Operand::Displaced(role) => {
                let [displacement, base] = pair().filter(|[disp, _]| !is_register(disp))?;
                self.expression = Some(displacement.to_owned());
                (role, general(base)?)
            }
            Operand::GbrDisplaced => return self.immediate(displacement_from("gbr")?[0]),
            Operand::Signed | Operand::Unsigned => return self.immediate(text.strip_prefix('#')?),
            Operand::PcDisplaced if text.starts_with('@') => {
                return self.immediate(&format!(". + ({})", displacement_from("pc")?[0]));
            }
            Operand::PcDisplaced | Operand::Label => {
                let is_address = !text.starts_with(['@', '#']) && !is_register(text);
                return self.immediate(is_address.then_some(text)?);
            }
            Operand::Fixed(expected) => {
                let text = text.chars().filter(|c| !c.is_whitespace());
                return text.map(|c| c.to_ascii_lowercase()).eq(expected.chars()).then_some(());
            }
        };
        match role {
            Role::N => self.inst.n = number,
            Role::M => self.inst.m = number,
        }
        Some(())
    }

    fn immediate(&mut self, text: &str) -> Option<()> {
        self.expression = Some(text.to_owned());
        Some(())
    }
}

/// The number in a name such as `fr12`.
fn numbered(text: &str, prefix: &str, limit: u8) -> Option<u8> {
    let (start, digits) = text.trim().split_at_checked(prefix.len())?;
    let is_plain = matches!(digits.as_bytes(), [b'0'..=b'9'] | [b'1', b'0'..=b'9']);
    digits.parse().ok().filter(|&n| is_plain && n < limit && start.eq_ignore_ascii_case(prefix))
}

fn general(text: &str) -> Option<u8> {
    if text.trim().eq_ignore_ascii_case("sp") { Some(15) } else { numbered(text, "r", 16) }
}

fn bank(text: &str) -> Option<u8> {
    let (register, suffix) = text.split_at_checked(2)?;
    numbered(register, "r", 8).filter(|_| suffix.eq_ignore_ascii_case("_bank"))
}

fn float(op: Op, text: &str) -> Option<u8> {
    let even = |prefix| numbered(text, prefix, 16).filter(|number| number % 2 == 0);
    let takes_pairs = op.depends_on_sz() || op.depends_on_pr() && op.required_pr().is_none();
    numbered(text, "fr", 16)
        .or_else(|| even("dr").filter(|_| takes_pairs))
        .or_else(|| even("xd").filter(|_| op.depends_on_sz()).map(|number| number + 1))
}

fn is_register(text: &str) -> bool {
    general(text).or(bank(text)).is_some()
        || ["fr", "dr", "xd", "fv"].iter().any(|prefix| numbered(text, prefix, 16).is_some())
        || SPECIAL_REGISTERS.iter().any(|name| name.eq_ignore_ascii_case(text))
}

/// Puts `value` in the instruction's immediate. Like GNU as, this takes a byte in either signedness.
pub(super) fn with_immediate(inst: Inst, value: i64) -> Outcome<Inst> {
    if !(i64::from(i32::MIN)..=i64::from(u32::MAX)).contains(&value) {
        return Err(format!("{value} does not fit in 32 bits"));
    }
    let imm = match (inst.op.row().operands().first(), value as i32) {
        (Some(Operand::Signed), byte @ 128..=255) => byte - 256,
        (Some(Operand::Unsigned), byte @ -128..=-1) => byte + 256,
        (_, imm) => imm,
    };
    Ok(Inst { imm, ..inst })
}
