//! Directives for sections, symbols, padding and data.

use super::object::Binding;
use super::source::{self, Statement, operands};
use super::{Assembler, Outcome, Patch, check_fits};
use crate::{Inst, Op};

const MAX_ALIGNMENT: i64 = 1 << 20;

impl Assembler {
    pub(super) fn directive(&mut self, name: &str, text: &str, at: &Statement) -> Outcome<()> {
        let arguments = operands(text);
        match (name, &arguments[..]) {
            (".text" | ".data" | ".bss", []) => self.enter(name, None),
            (".section" | ".pushsection", [section, rest @ ..]) => {
                if name == ".pushsection" {
                    self.section_stack.push(self.current);
                }
                let executable = rest.first().map(|flags| flags.contains('x'));
                self.enter(section.trim_matches('"'), executable);
            }
            (".popsection", []) => {
                let section = self.section_stack.pop().ok_or("no `.pushsection` comes before")?;
                self.switch_to(section);
            }
            (".previous", []) => self.switch_to(self.previous),
            (".global" | ".globl", [_, ..]) => self.bind(&arguments, Binding::Global)?,
            (".weak", [_, ..]) => self.bind(&arguments, Binding::Weak)?,
            (".local", [_, ..]) => self.bind(&arguments, Binding::Local)?,
            (".equ" | ".set", [symbol, value]) => {
                self.symbols.assign(source::name(symbol)?, value)?;
            }
            (".size", [symbol, size]) => self.defer(Patch::Size(source::name(symbol)?), size, at)?,
            (".align" | ".p2align" | ".balign", [amount, rest @ ..]) if rest.len() <= 2 => {
                let amount = self.constant(amount)?;
                let bytes = if name == ".balign" { amount.max(1) } else { 1 << amount.clamp(0, 32) };
                let (fill, most) = (self.optional(rest, 0)?, self.optional(rest, 1)?);
                self.align(bytes, fill, most)?;
            }
            (".byte", _) => self.data(&arguments, 1, at)?,
            (".2byte" | ".uaword", _) => self.data(&arguments, 2, at)?,
            (".4byte" | ".ualong", _) => self.data(&arguments, 4, at)?,
            (".8byte" | ".quad", _) => self.data(&arguments, 8, at)?,
            (".short" | ".word" | ".hword", _) => {
                self.require_alignment(2)?;
                self.data(&arguments, 2, at)?;
            }
            (".long" | ".int", _) => {
                self.require_alignment(4)?;
                self.data(&arguments, 4, at)?;
            }
            (".float" | ".single", _) => {
                for text in arguments {
                    let value: f32 = text.parse().map_err(|_| format!("`{text}` is no number"))?;
                    self.emit(&value.to_le_bytes(), 1)?;
                }
            }
            (".ascii" | ".asciz" | ".string", _) => {
                for text in arguments {
                    self.emit(&source::string(text)?, 1)?;
                    self.emit(&[0], i64::from(name != ".ascii"))?;
                }
            }
            (".space" | ".skip" | ".zero", [count, rest @ ..]) if rest.len() <= 1 => {
                let (count, fill) = (self.constant(count)?, self.optional(rest, 0)?.unwrap_or(0));
                check_fits(fill, 1)?;
                self.emit(&[fill as u8], count)?;
            }
            (".fill", [count, rest @ ..]) if rest.len() <= 2 => {
                let count = self.constant(count)?;
                let size = self.optional(rest, 0)?.unwrap_or(1);
                let bytes = u64::from(self.optional(rest, 1)?.unwrap_or(0) as u32).to_le_bytes();
                self.emit(bytes.get(..size as usize).ok_or("the size must be 0 to 8")?, count)?;
            }
            (".org", [offset, rest @ ..]) if rest.len() <= 1 => {
                let fill = self.optional(rest, 0)?.unwrap_or(0);
                self.advance_to(offset, fill as u8)?;
            }
            (".error", [message]) => {
                return Err(String::from_utf8_lossy(&source::string(message)?).into_owned());
            }
            (".else" | ".elseif" | ".endif" | ".endr" | ".endm", _) => {
                return Err("no block is open for this to belong to".into());
            }
            // These mean nothing in one statically linked little-endian program.
            (".hidden" | ".protected" | ".type" | ".extern" | ".file" | ".ident" | ".little", _) => {}
            // rustc adds these around naked functions, for the stand-in architecture.
            (".option" | ".attribute", _) => {}
            _ if name.starts_with(".cfi_") => {}
            _ => {
                let count = arguments.len();
                return Err(format!("there is no directive `{name}` with {count} operands"));
            }
        }
        Ok(())
    }

    fn optional(&mut self, arguments: &[&str], index: usize) -> Outcome<Option<i64>> {
        let argument = arguments.get(index).filter(|text| !text.is_empty());
        argument.map(|text| self.constant(text)).transpose()
    }

    fn bind(&mut self, names: &[&str], binding: Binding) -> Outcome<()> {
        for name in names {
            let current = self.symbols.bindings.entry(source::name(name)?).or_default();
            if *current != Binding::Weak {
                *current = binding;
            }
        }
        Ok(())
    }

    fn data(&mut self, values: &[&str], size: usize, at: &Statement) -> Outcome<()> {
        for value in values {
            self.defer(Patch::Data(size), value, at)?;
            self.emit(&[0], size as i64)?;
        }
        Ok(())
    }

    fn align(&mut self, bytes: i64, fill: Option<i64>, most: Option<i64>) -> Outcome<()> {
        if bytes > MAX_ALIGNMENT || bytes.count_ones() != 1 {
            return Err("an alignment must be a power of two, of at most 1 MiB".into());
        }
        self.raise_alignment(bytes as u32);
        let padding = -i64::from(self.phase()) & (bytes - 1);
        if most.is_some_and(|most| most > 0 && padding > most) {
            return Ok(());
        }
        if fill.is_none() && self.sections[self.current].executable {
            let nop = Inst::new(Op::Nop, 0, 0, 0).encode().map_err(|error| error.to_string())?;
            self.emit(&[0], padding % 2)?;
            return self.emit(&nop.to_le_bytes(), padding / 2);
        }
        self.emit(&[fill.unwrap_or(0) as u8], padding)
    }

    pub(super) fn advance_to(&mut self, offset: &str, fill: u8) -> Outcome<()> {
        let is_number = self.symbols.value(offset)?.symbol.is_none();
        let distance = if is_number {
            self.constant(offset)?.saturating_sub(self.symbols.here.1.into())
        } else {
            self.constant(&format!("({offset}) - ."))?
        };
        if distance < 0 {
            return Err(format!("the section is already {} bytes past that", distance.unsigned_abs()));
        }
        self.emit(&[fill], distance)
    }
}
