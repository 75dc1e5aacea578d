//! Parses function bodies.

use super::constant::{alignment, placement};
use super::cursor::{number_after, unescape};
use super::{
    Access, Block, Call, Callee, Cast, Comparison, FloatOp, Function, Goal, Instruction, IntegerOp, Label, Location,
    Operand, Operation, Outcomes, Parser, Phi, Terminator, Type, Value,
};
use crate::error::{Refusal, Result, refuse};
use rustc_hash::FxHashMap;

/// Numbers names in the order in which they first appear.
#[derive(Default)]
pub struct Names<'a>(FxHashMap<&'a str, usize>);

impl<'a> Names<'a> {
    pub fn index(&mut self, name: &'a str) -> usize {
        let next = self.0.len();
        *self.0.entry(name).or_insert(next)
    }
}

pub fn integer_op(opcode: &str) -> Option<IntegerOp> {
    Some(match opcode {
        "add" => IntegerOp::Add,
        "sub" => IntegerOp::Sub,
        "mul" => IntegerOp::Mul,
        "udiv" | "sdiv" => IntegerOp::Div { signed: opcode == "sdiv" },
        "urem" | "srem" => IntegerOp::Rem { signed: opcode == "srem" },
        "shl" => IntegerOp::Shl,
        "lshr" | "ashr" => IntegerOp::Shr { signed: opcode == "ashr" },
        "and" => IntegerOp::And,
        "or" => IntegerOp::Or,
        "xor" => IntegerOp::Xor,
        _ => return None,
    })
}

fn float_op(opcode: &str) -> Option<FloatOp> {
    Some(match opcode {
        "fadd" => FloatOp::Add,
        "fsub" => FloatOp::Sub,
        "fmul" => FloatOp::Mul,
        "fdiv" => FloatOp::Div,
        "frem" => FloatOp::Rem,
        _ => return None,
    })
}

fn cast(opcode: &str) -> Option<Cast> {
    Some(match opcode {
        "trunc" | "zext" | "sext" | "ptrtoint" | "ptrtoaddr" | "inttoptr" => Cast::Resize { signed: opcode == "sext" },
        "bitcast" => Cast::Reinterpret,
        "fpext" | "fptrunc" => Cast::FloatToFloat,
        "fptoui" | "fptosi" => Cast::FloatToInt { signed: opcode == "fptosi" },
        "uitofp" | "sitofp" => Cast::IntToFloat { signed: opcode == "sitofp" },
        _ => return None,
    })
}

fn comparison(predicate: &str) -> Option<Comparison> {
    let (signed, or_equal) = (predicate.starts_with('s'), predicate.ends_with('e'));
    Some(match predicate {
        "eq" => Comparison::Equal,
        "ne" => Comparison::NotEqual,
        "ugt" | "uge" | "sgt" | "sge" => Comparison::Greater { signed, or_equal },
        "ult" | "ule" | "slt" | "sle" => Comparison::Less { signed, or_equal },
        _ => return None,
    })
}

fn outcomes(predicate: &str) -> Option<Outcomes> {
    // In this order, the bits of a predicate's index are its outcomes.
    const PREDICATES: [&str; 16] = [
        "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une",
        "true",
    ];
    let set = PREDICATES.iter().position(|&name| name == predicate)?;
    Some(Outcomes { equal: set & 1 != 0, greater: set & 2 != 0, less: set & 4 != 0, unordered: set & 8 != 0 })
}

fn location_in(line: &str) -> Location {
    number_after(line, "!dbg !").map_or(Location::NONE, Location)
}

impl Parser<'_> {
    /// Parses a definition, from just after `define`.
    pub fn parse_function(mut self) -> Result<Function> {
        let location = location_in(self.cursor.peek_line());
        let mut function = self.header(location).map_err(|refusal| refusal.at(location))?;
        let mut label = self.entry_label(function.parameters.len());
        let mut block = Block::default();
        let mut defined = 0;
        loop {
            let line = self.cursor.peek_line();
            let text = line.trim_ascii_start();
            if text == "}" {
                break;
            } else if self.cursor.is_empty() {
                return Err(self.cursor.unexpected("`}`"));
            } else if text.len() == line.len() && !text.is_empty() && !text.starts_with(';') {
                label = self.labels.index(self.cursor.name()?);
            } else if text.starts_with('#') {
                block.instructions.extend(self.debug_record());
            } else if !text.is_empty() && !text.starts_with(';') {
                let here = location_in(line);
                if self.statement(&mut block, here).map_err(|refusal| refusal.at(here).at(location))? {
                    function.blocks.resize_with(self.labels.0.len().max(1), Block::default);
                    function.blocks[label] = std::mem::take(&mut block);
                    defined += 1;
                }
            }
            self.cursor.line();
        }
        if defined == 0 || defined != function.blocks.len() {
            refuse!("the IR branches to a block that it does not define");
        }
        function.local_count = self.locals.0.len();
        Ok(function)
    }

    fn header(&mut self, location: Location) -> Result<Function> {
        let result_attributes = self.attributes()?;
        self.ty()?;
        self.cursor.expect("@")?;
        self.cursor.name()?;
        self.cursor.expect("(")?;
        let parameters = self.list(")", |parser| {
            if parser.cursor.eat("...") {
                refuse!("variadic functions are not supported");
            }
            let (ty, attributes) = (parser.ty()?, parser.attributes()?);
            parser.cursor.expect("%")?;
            Ok((parser.locals.index(parser.cursor.name()?), ty, attributes))
        })?;
        let rest = self.cursor.line();
        let placement = placement(rest, 2)?;
        let goal = match number_after(rest, " #") {
            _ if !self.module.is_optimised(location) => Goal::Debugging,
            Some(group) if self.module.wants_small_code(group) => Goal::Size,
            _ => Goal::Speed,
        };
        Ok(Function { parameters, result_attributes, placement, local_count: 0, blocks: Vec::new(), location, goal })
    }

    /// An entry block with no label takes the next free number, by which a phi may name it.
    fn entry_label(&mut self, parameter_count: usize) -> Label {
        if self.cursor.peek_line().starts_with([' ', ';']) {
            let numbered = self.locals.0.keys().filter(|name| name.parse::<usize>().is_ok()).count();
            let name = format!("%{}", numbered.min(parameter_count));
            let mention = { self.cursor }.through(&name).map(|text| &text[text.len() + 1 - name.len()..]);
            self.labels.index(mention.unwrap_or(""));
        }
        0
    }

    /// Adds one line to `block`, and says whether it ended the block.
    fn statement(&mut self, block: &mut Block, location: Location) -> Result<bool> {
        let mut result = None;
        if self.cursor.eat("%") {
            result = Some(self.locals.index(self.cursor.name()?));
            self.cursor.expect("=")?;
        }
        let opcode = self.cursor.word();
        match (opcode, result) {
            ("phi", Some(result)) => block.phis.push(self.phi(result)?),
            ("ret" | "br" | "switch" | "unreachable", None) => {
                block.terminator = self.terminator(opcode)?;
                block.terminator_location = location_in(self.cursor.peek_line());
                return Ok(true);
            }
            _ => block.instructions.push(Instruction { result, operation: self.operation(opcode)?, location }),
        }
        Ok(false)
    }

    fn phi(&mut self, result: usize) -> Result<Phi> {
        self.attributes()?;
        let ty = self.ty()?;
        let mut incoming = Vec::new();
        while self.cursor.eat("[") {
            let value = self.value(&ty)?;
            self.cursor.expect(", %")?;
            incoming.push((self.labels.index(self.cursor.name()?), value));
            self.cursor.expect("]")?;
            self.cursor.eat(",");
        }
        incoming.sort_by_key(|&(label, _)| label);
        Ok(Phi { result, ty, incoming })
    }

    fn label(&mut self) -> Result<Label> {
        self.cursor.eat(",");
        self.cursor.expect("label %")?;
        Ok(self.labels.index(self.cursor.name()?))
    }

    fn terminator(&mut self, opcode: &str) -> Result<Terminator> {
        Ok(match opcode {
            "ret" if self.cursor.eat_word("void") => Terminator::Return(None),
            "ret" => Terminator::Return(Some(self.operand()?)),
            "br" if self.cursor.peek_word() == "label" => Terminator::Jump(self.label()?),
            "br" => {
                let (condition, then, otherwise) = (self.operand()?, self.label()?, self.label()?);
                let weights = number_after(self.cursor.peek_line(), "!prof !");
                let likely = weights.and_then(|node| self.module.likely_outcome(node));
                Terminator::Branch { condition, then, otherwise, likely }
            }
            "switch" => {
                let (value, default) = (self.operand()?, self.label()?);
                let mask = u128::MAX >> 128u32.saturating_sub(value.ty.bits().max(1));
                self.cursor.expect("[")?;
                let mut cases = Vec::new();
                self.cursor.skip_blank_lines();
                while !self.cursor.eat("]") {
                    let case = match self.operand()?.value {
                        Value::Bits(words) if words.len() <= 4 => words,
                        _ => refuse!("a switch has a case that is not a number of at most 128 bits"),
                    };
                    let case = case.iter().rev().fold(0, |high, &word| high << 32 | u128::from(word));
                    cases.push((case & mask, self.label()?));
                    self.cursor.skip_blank_lines();
                }
                Terminator::Switch { value, default, cases }
            }
            _ => Terminator::Unreachable,
        })
    }

    /// Two operands of which only the first states its type.
    fn operand_pair(&mut self) -> Result<(Operand, Operand)> {
        let left = self.flagged_operand()?;
        self.cursor.expect(",")?;
        let right = Operand { value: self.value(&left.ty)?, ty: left.ty.clone() };
        if left.ty.bits() == 0 {
            refuse!("the IR does arithmetic on an aggregate");
        }
        Ok((left, right))
    }

    fn flagged_operand(&mut self) -> Result<Operand> {
        self.attributes()?;
        self.operand()
    }

    fn predicate<T>(&mut self, parse: fn(&str) -> Option<T>) -> Result<T> {
        loop {
            match self.cursor.word() {
                "" => return Err(self.cursor.unexpected("a comparison")),
                word => {
                    if let Some(predicate) = parse(word) {
                        return Ok(predicate);
                    }
                }
            }
        }
    }

    pub(super) fn operation(&mut self, opcode: &str) -> Result<Operation> {
        // As a sum, it can become part of an address.
        let opcode = if opcode == "or" && self.cursor.eat_word("disjoint") { "add" } else { opcode };
        if let Some(op) = integer_op(opcode) {
            return self.operand_pair().map(|(left, right)| Operation::Integer(op, left, right));
        }
        if let Some(op) = float_op(opcode) {
            return self.operand_pair().map(|(left, right)| Operation::Float(op, left, right));
        }
        if let Some(cast) = cast(opcode) {
            let operand = self.flagged_operand()?;
            self.cursor.expect("to")?;
            return Ok(Operation::Cast(cast, operand, self.ty()?));
        }
        Ok(match opcode {
            "icmp" => {
                let (comparison, (left, right)) = (self.predicate(comparison)?, self.operand_pair()?);
                Operation::Compare(comparison, left, right)
            }
            "fcmp" => {
                let (outcomes, (left, right)) = (self.predicate(outcomes)?, self.operand_pair()?);
                Operation::CompareFloats(outcomes, left, right)
            }
            "fneg" => Operation::Negate(self.flagged_operand()?),
            "freeze" => Operation::Freeze(self.operand()?),
            "select" => Operation::Select(self.flagged_operand()?, self.next_operand()?, self.next_operand()?),
            "getelementptr" => self.element_pointer()?,
            "extractvalue" => Operation::Extract(self.operand()?, self.member_path()?),
            "insertvalue" => Operation::Insert(self.operand()?, self.next_operand()?, self.member_path()?),
            "alloca" => self.alloca()?,
            "load" | "store" => self.load_or_store(opcode)?,
            "atomicrmw" => {
                self.cursor.eat_word("volatile");
                let operation = self.cursor.word().to_owned();
                Operation::AtomicUpdate { operation, address: self.operand()?, value: self.next_operand()? }
            }
            "cmpxchg" => Operation::CompareExchange {
                address: self.flagged_operand()?,
                expected: self.next_operand()?,
                new: self.next_operand()?,
            },
            "fence" => Operation::Fence,
            "call" | "tail" | "notail" => Operation::Call(self.call()?),
            "callbr" => {
                // Its labels and location follow on a line of their own.
                self.cursor.line();
                let refusal = Refusal::assembly("`label` operands of `asm!` are not supported");
                return Err(refusal.at(location_in(self.cursor.peek_line())));
            }
            "invoke" | "landingpad" | "resume" => refuse!("unwinding is not supported; build with panic = \"abort\""),
            _ => refuse!("the IR instruction `{opcode}` is not supported"),
        })
    }

    /// Consumes a comma that is followed by another operand, rather than by a trailing note.
    fn eat_operand_comma(&mut self) -> bool {
        let mut ahead = self.cursor;
        let found = ahead.eat(",") && ahead.peek() != b'!' && ahead.peek_word() != "align";
        if found {
            self.cursor = ahead;
        }
        found
    }

    fn member_path(&mut self) -> Result<Vec<u32>> {
        let mut path = Vec::new();
        while self.eat_operand_comma() {
            path.push(self.cursor.number()?);
        }
        Ok(path)
    }

    fn element_pointer(&mut self) -> Result<Operation> {
        self.attributes()?;
        let mut ty = Type::Array(0, self.ty()?.into());
        let base = self.next_operand()?;
        let (mut offset, mut indices) = (0i32, Vec::new());
        while self.eat_operand_comma() {
            let index = self.operand()?;
            let constant = match &index.value {
                Value::Bits(words) if index.ty.bits() >= 32 => Some(words[0]),
                _ => None,
            };
            let (step, inner) = match (&ty, constant) {
                (Type::Array(_, element), Some(constant)) => (constant.wrapping_mul(element.size()), &**element),
                (Type::Array(_, element), None) => {
                    indices.push((index, element.size()));
                    (0, &**element)
                }
                (_, Some(field)) => ty.member(field)?,
                (_, None) => refuse!("the IR indexes a struct by a variable"),
            };
            offset = offset.wrapping_add(step as i32);
            ty = inner.clone();
        }
        Ok(Operation::Offset(base, offset, indices))
    }

    fn alloca(&mut self) -> Result<Operation> {
        let ty = self.ty()?;
        let mut size = ty.size();
        if self.eat_operand_comma() {
            let Value::Bits(count) = self.operand()?.value else {
                refuse!("locals of run-time size are not supported")
            };
            size = size.saturating_mul(count[0]);
        }
        Ok(Operation::Alloca { size, align: alignment(self.cursor.peek_line(), ty.align())? })
    }

    fn load_or_store(&mut self, opcode: &str) -> Result<Operation> {
        let (atomic, volatile) = (self.cursor.eat_word("atomic"), self.cursor.eat_word("volatile"));
        let ty = self.ty()?;
        let stored = if opcode == "store" { Some(self.value(&ty)?) } else { None };
        let address = self.next_operand()?;
        let access = Access { align: alignment(self.cursor.peek_line(), ty.align())?, volatile, atomic };
        Ok(match stored {
            Some(value) => Operation::Store { value: Operand { ty, value }, address, access },
            None => Operation::Load(ty, address, access),
        })
    }

    fn call(&mut self) -> Result<Call> {
        let attributes = self.attributes()?;
        let result = self.ty()?;
        if self.cursor.peek() == b'(' {
            refuse!("calls to variadic functions are not supported");
        }
        let callee = if self.cursor.eat("@llvm.") {
            Callee::Intrinsic(self.cursor.word().to_owned())
        } else if self.cursor.eat_word("asm") {
            let volatile = self.cursor.eat_word("sideeffect");
            while !self.cursor.word().is_empty() {}
            let template = unescape(self.cursor.quoted()?).into_owned();
            self.cursor.expect(",")?;
            Callee::Assembly { template, constraints: self.cursor.quoted()?.to_owned(), volatile }
        } else {
            Callee::Function(self.value(&Type::WORD)?)
        };
        self.cursor.expect("(")?;
        let arguments = if self.cursor.eat_word("metadata") {
            Vec::new()
        } else {
            self.list(")", |parser| {
                let (ty, attributes) = (parser.ty()?, parser.attributes()?);
                Ok((Operand { value: parser.value(&ty)?, ty }, attributes))
            })?
        };
        Ok(Call { callee, arguments, result, attributes })
    }
}
