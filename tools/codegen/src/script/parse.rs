//! Reads a linker script.

use super::{Command, DISCARD, Expression, Inputs, Region, Script, Section, Statement};
use crate::{Error, Source};

/// Loosest first. Within a level, and between `&&` and `&`, the longer spelling is tried first.
const OPERATORS: [&[&str]; 9] = [
    &["||"],
    &["&&"],
    &["|"],
    &["&"],
    &["==", "!="],
    &["<=", ">=", "<", ">"],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];
/// Bounds the recursion of both parsing and evaluation.
const MAX_TERMS: usize = 100;

type Result<T> = std::result::Result<T, String>;

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    script: Script<'a>,
    /// In the current statement.
    terms: usize,
}

pub fn parse(Source { name, text }: Source) -> std::result::Result<Script, Error> {
    let text = text.trim_start_matches('\u{FEFF}');
    let mut parser = Parser { text, rest: text, script: Script { name, ..Script::default() }, terms: 0 };
    parser.script().map_err(|message| Error(format!("{name}:{}: {message}", parser.line())))?;
    Ok(parser.script)
}

impl<'a> Parser<'a> {
    fn line(&self) -> usize {
        1 + self.text[..self.text.len() - self.rest.len()].matches('\n').count()
    }

    fn skip_space(&mut self) {
        self.rest = self.rest.trim_start();
        while let Some((_, after)) = self.rest.strip_prefix("/*").and_then(|comment| comment.split_once("*/")) {
            self.rest = after.trim_start();
        }
    }

    fn eat(&mut self, token: &str) -> bool {
        self.skip_space();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expected<T>(&self, wanted: &str) -> Result<T> {
        match self.rest.split_whitespace().next() {
            Some(found) => Err(format!("expected {wanted}, found `{found:.40}`")),
            None => Err(format!("expected {wanted}, found the end of the script")),
        }
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { self.expected(&format!("`{token}`")) }
    }

    /// A run of letters, digits, `_`, `.`, `$` and `extra`.
    fn word_with(&mut self, extra: &str) -> Result<&'a str> {
        self.skip_space();
        let rest =
            self.rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_.$".contains(c) || extra.contains(c));
        let word = &self.rest[..self.rest.len() - rest.len()];
        self.rest = rest;
        if word.is_empty() { self.expected("a name") } else { Ok(word) }
    }

    fn word(&mut self) -> Result<&'a str> {
        self.word_with("")
    }

    /// Consumes `keyword` and `open` if both come next.
    fn opens(&mut self, keyword: &str, open: &str) -> bool {
        let start = self.rest;
        let found = self.word() == Ok(keyword) && self.eat(open);
        if !found {
            self.rest = start;
        }
        found
    }

    fn closed<T>(&mut self, inside: Result<T>) -> Result<T> {
        inside.and_then(|inside| self.expect(")").map(|()| inside))
    }

    fn script(&mut self) -> Result<()> {
        loop {
            if self.eat(";") {
            } else if self.rest.is_empty() {
                return Ok(());
            } else if self.opens("ENTRY", "(") {
                let entry = self.word();
                self.script.entry = Some(self.closed(entry)?);
            } else if self.opens("MEMORY", "{") {
                while !self.eat("}") {
                    let region = self.region()?;
                    self.script.regions.push(region);
                }
            } else if self.opens("SECTIONS", "{") {
                let statements = self.block(Self::section)?;
                self.script.statements.extend(statements);
            } else {
                let statement = self
                    .statement(|parser| parser.expected("ENTRY, MEMORY, SECTIONS, PROVIDE, ASSERT or an assignment"))?;
                self.script.statements.push(statement);
            }
        }
    }

    fn region(&mut self) -> Result<Region<'a>> {
        self.terms = 0;
        let name = self.word()?;
        if self.eat("(") {
            let attributes = self.word_with("!");
            self.closed(attributes)?;
        }
        let mut value = |tokens: [&str; 3]| {
            tokens.into_iter().try_for_each(|token| self.expect(token)).and_then(|()| self.expression())
        };
        Ok(Region { name, origin: value([":", "ORIGIN", "="])?, length: value([",", "LENGTH", "="])? })
    }

    fn block(&mut self, other: fn(&mut Self) -> Result<Command<'a>>) -> Result<Vec<Statement<'a>>> {
        let mut statements = Vec::new();
        while !self.eat("}") {
            if !self.eat(";") {
                statements.push(self.statement(other)?);
            }
        }
        Ok(statements)
    }

    /// An assignment or assertion, which may stand anywhere, or else `other`.
    fn statement(&mut self, other: fn(&mut Self) -> Result<Command<'a>>) -> Result<Statement<'a>> {
        self.skip_space();
        self.terms = 0;
        let (line, start) = (self.line(), self.rest);
        let command = if self.opens("ASSERT", "(") {
            let condition = self.expression()?;
            self.expect(",")?;
            self.expect("\"")?;
            let Some((message, rest)) = self.rest.split_once('"') else { return self.expected("a closing quote") };
            self.rest = rest;
            self.closed(Ok(Command::Assert(condition, message)))?
        } else if self.opens("PROVIDE", "(") {
            let assignment = self.assignment(true);
            self.closed(assignment)?
        } else {
            let assigns = self.word().is_ok() && (self.eat("=") || self.eat("+="));
            self.rest = start;
            if assigns { self.assignment(false)? } else { other(self)? }
        };
        Ok(Statement { line, command })
    }

    fn assignment(&mut self, provide: bool) -> Result<Command<'a>> {
        let name = self.word()?;
        let adds = self.eat("+");
        self.expect("=")?;
        let value = self.expression()?;
        self.script.assigned.push(name);
        let value = if adds { Expression::Apply("+", vec![Expression::Name(name), value]) } else { value };
        Ok(Command::Assign { name, value, provide })
    }

    fn section(&mut self) -> Result<Command<'a>> {
        let name = if self.eat(DISCARD) { DISCARD } else { self.word_with("-")? };
        let mut section = Section { name, ..Section::default() };
        while !self.eat(":") {
            if self.eat("(NOLOAD)") {
                section.no_load = true;
            } else if section.address.replace(self.expression()?).is_some() {
                return self.expected("`:`");
            }
        }
        if self.opens("ALIGN", "(") {
            let align = self.expression();
            section.align = Some(self.closed(align)?);
        }
        self.expect("{")?;
        section.body = self.block(Self::inputs)?;
        if self.eat(">") {
            section.region = Some(self.word()?);
        }
        Ok(Command::Section(section))
    }

    fn inputs(&mut self) -> Result<Command<'a>> {
        let mut inputs = Inputs { patterns: Vec::new(), keep: self.opens("KEEP", "("), sort: false };
        if !(self.eat("*") && self.eat("(")) {
            return self.expected("`*(SECTIONS)` or an assignment");
        }
        while !self.eat(")") {
            let sorts = self.opens("SORT", "(") || self.opens("SORT_BY_NAME", "(");
            let pattern = self.word_with("*?-");
            inputs.patterns.push(if sorts { self.closed(pattern)? } else { pattern? });
            inputs.sort |= sorts;
        }
        if inputs.keep {
            self.expect(")")?;
        }
        self.script.inputs.push(inputs);
        Ok(Command::Inputs(self.script.inputs.len() - 1))
    }

    fn expression(&mut self) -> Result<Expression<'a>> {
        let condition = self.binary(0)?;
        if !self.eat("?") {
            return Ok(condition);
        }
        let then = self.expression()?;
        self.expect(":")?;
        Ok(Expression::Apply("?", vec![condition, then, self.expression()?]))
    }

    fn binary(&mut self, level: usize) -> Result<Expression<'a>> {
        let Some(operators) = OPERATORS.get(level) else { return self.term() };
        let mut left = self.binary(level + 1)?;
        loop {
            self.skip_space();
            let is_other_token =
                ["&&", "||"].iter().any(|long| self.rest.starts_with(long) && !operators.contains(long));
            match operators.iter().find(|operator| !is_other_token && self.eat(operator)) {
                Some(operator) => left = Expression::Apply(operator, vec![left, self.binary(level + 1)?]),
                None => return Ok(left),
            }
        }
    }

    fn term(&mut self) -> Result<Expression<'a>> {
        self.terms += 1;
        if self.terms > MAX_TERMS {
            return Err(format!("an expression has more than {MAX_TERMS} terms"));
        }
        if let Some(operator) = ["-", "~", "!"].into_iter().find(|operator| self.eat(operator)) {
            return Ok(Expression::Apply(operator, vec![self.term()?]));
        }
        if self.eat("(") {
            let inside = self.expression();
            return self.closed(inside);
        }
        let word = self.word().or_else(|_| self.expected("a number or a symbol"))?;
        if word.starts_with(|c: char| c.is_ascii_digit()) {
            return number(word).map(Expression::Number).ok_or_else(|| format!("`{word}` is not a number"));
        }
        self.skip_space();
        if self.rest.starts_with("(NOLOAD)") || !self.eat("(") {
            self.script.names.push(word);
            return Ok(Expression::Name(word));
        }
        if ["ORIGIN", "LENGTH", "ADDR", "SIZEOF", "DEFINED"].contains(&word) {
            let name = self.word();
            return Ok(Expression::Property(word, self.closed(name)?));
        }
        let mut arguments = vec![self.expression()?];
        while self.eat(",") {
            arguments.push(self.expression()?);
        }
        self.closed(Ok(Expression::Apply(word, arguments)))
    }
}

fn number(word: &str) -> Option<u64> {
    let word = word.to_ascii_lowercase();
    let scaled =
        [('k', 1 << 10), ('m', 1 << 20)].into_iter().find_map(|(unit, scale)| Some((word.strip_suffix(unit)?, scale)));
    let (digits, scale) = scaled.unwrap_or((&word, 1));
    let (digits, radix) =
        digits.strip_prefix("0x").map_or((digits, if digits.starts_with('0') { 8 } else { 10 }), |hex| (hex, 16));
    u64::from_str_radix(digits, radix).ok()?.checked_mul(scale)
}
