//! Expressions, with GNU as's operators and precedence.

use super::Outcome;
use super::source::{quoted_length, take_name, unescape};

const MAX_DEPTH: usize = 64;
const MAX_TERMS: usize = 1000;

/// Longer spellings come before their prefixes.
const OPERATORS: [(&str, u8); 18] = [
    ("||", 1),
    ("&&", 2),
    ("<<", 6),
    (">>", 6),
    ("==", 3),
    ("<>", 3),
    ("<=", 3),
    (">=", 3),
    ("<", 3),
    (">", 3),
    ("+", 4),
    ("-", 4),
    ("|", 5),
    ("&", 5),
    ("^", 5),
    ("*", 6),
    ("/", 6),
    ("%", 6),
];

/// An expression in postfix order, to be worked out once its symbols are known.
#[derive(Clone, Debug)]
pub(super) struct Expression(Vec<Term>);

#[derive(Clone, Debug)]
enum Term {
    Value(Value),
    Operator(&'static str),
}

/// A number, plus the address of a symbol if it has one.
#[derive(Clone, Debug)]
pub(super) struct Value {
    pub(super) symbol: Option<String>,
    pub(super) number: i64,
}

impl Value {
    pub(super) fn number(number: i64) -> Value {
        Value { symbol: None, number }
    }

    pub(super) fn symbol(name: String) -> Value {
        Value { symbol: Some(name), number: 0 }
    }

    pub(super) fn constant(&self) -> Outcome<i64> {
        match &self.symbol {
            None => Ok(self.number),
            Some(name) => Err(format!("a constant is needed, and `{name}` is not one here")),
        }
    }
}

/// What the names in an expression mean.
pub(super) trait Scope {
    /// The meaning of `name` at this point of the text.
    fn capture(&mut self, name: String) -> Outcome<Value>;
    /// Replaces a symbol that stands for another value by that value.
    fn resolve(&self, name: &str, depth: usize) -> Outcome<Value>;
    /// The section and offset of a label.
    fn place(&self, name: &str) -> Option<(usize, u32)>;
}

impl Expression {
    pub(super) fn parse(text: &str, scope: &mut dyn Scope) -> Outcome<Expression> {
        let mut parser = Parser { rest: text.trim_start(), scope, terms: Vec::new() };
        parser.binary(0, 0)?;
        match parser.rest {
            "" => Ok(Expression(parser.terms)),
            rest => Err(format!("`{rest}` was not expected in an expression")),
        }
    }

    pub(super) fn evaluate(&self, scope: &dyn Scope, depth: usize) -> Outcome<Value> {
        if depth > MAX_DEPTH {
            return Err("a symbol is defined in terms of itself".into());
        }
        let mut stack: Vec<Value> = Vec::new();
        for term in &self.0 {
            let value = match term {
                Term::Value(Value { symbol: Some(name), number }) => {
                    let value = scope.resolve(name, depth + 1)?;
                    Value { number: value.number.wrapping_add(*number), ..value }
                }
                Term::Value(value) => value.clone(),
                Term::Operator(operator) => {
                    let (right, left) = stack.pop().zip(stack.pop()).expect("parsed in postfix");
                    apply(operator, left, right, scope)?
                }
            };
            stack.push(value);
        }
        Ok(stack.pop().expect("parsed in postfix"))
    }
}

fn apply(operator: &str, left: Value, right: Value, scope: &dyn Scope) -> Outcome<Value> {
    let (mut a, mut b) = (left.number, right.number);
    let is_comparison = matches!(operator, "==" | "<>" | "<" | ">" | "<=" | ">=");
    let symbol = match (left.symbol, right.symbol) {
        (None, None) => None,
        (Some(symbol), None) if matches!(operator, "+" | "-") => Some(symbol),
        (None, Some(symbol)) if operator == "+" => Some(symbol),
        (Some(first), Some(second)) if operator == "-" || is_comparison => {
            match scope.place(&first).zip(scope.place(&second)) {
                Some((from, to)) if from.0 == to.0 => {
                    a = a.wrapping_add(from.1.into());
                    b = b.wrapping_add(to.1.into());
                    None
                }
                _ => {
                    return Err(format!("`{first}` and `{second}` are not labels of one section"));
                }
            }
        }
        (Some(name), _) | (_, Some(name)) => {
            return Err(format!("`{operator}` needs a constant, and `{name}` is not one here"));
        }
    };
    let shift = u32::try_from(b).unwrap_or(u32::MAX);
    let number = match operator {
        "/" | "%" if b == 0 => return Err("division by zero".into()),
        "+" => a.wrapping_add(b),
        "-" => a.wrapping_sub(b),
        "*" => a.wrapping_mul(b),
        "/" => a.wrapping_div(b),
        "%" => a.wrapping_rem(b),
        "<<" => a.checked_shl(shift).unwrap_or(0),
        ">>" => (a as u64).checked_shr(shift).unwrap_or(0) as i64,
        "|" => a | b,
        "&" => a & b,
        "^" => a ^ b,
        "||" => i64::from(a != 0 || b != 0),
        "&&" => i64::from(a != 0 && b != 0),
        "==" => -i64::from(a == b),
        "<>" => -i64::from(a != b),
        "<" => -i64::from(a < b),
        ">" => -i64::from(a > b),
        "<=" => -i64::from(a <= b),
        _ => -i64::from(a >= b),
    };
    Ok(Value { symbol, number })
}

struct Parser<'a> {
    rest: &'a str,
    scope: &'a mut dyn Scope,
    terms: Vec<Term>,
}

impl Parser<'_> {
    fn skip(&mut self, length: usize) {
        self.rest = self.rest[length..].trim_start();
    }

    fn eat(&mut self, token: char) -> bool {
        let found = self.rest.starts_with(token);
        if found {
            self.skip(1);
        }
        found
    }

    fn binary(&mut self, above: u8, depth: usize) -> Outcome<()> {
        self.unary(depth)?;
        while let Some(&(operator, rank)) = OPERATORS.iter().find(|o| self.rest.starts_with(o.0))
            && rank > above
        {
            self.skip(operator.len());
            self.binary(rank, depth)?;
            self.terms.push(Term::Operator(operator));
        }
        Ok(())
    }

    fn unary(&mut self, depth: usize) -> Outcome<()> {
        if depth > MAX_DEPTH || self.terms.len() > MAX_TERMS {
            return Err("the expression is too long or too deeply nested".into());
        }
        for (sign, left, operator) in [('-', 0, "-"), ('+', 0, "+"), ('~', -1, "^")] {
            if self.eat(sign) {
                self.terms.push(Term::Value(Value::number(left)));
                self.unary(depth + 1)?;
                self.terms.push(Term::Operator(operator));
                return Ok(());
            }
        }
        if self.eat('(') {
            self.binary(0, depth + 1)?;
            return if self.eat(')') { Ok(()) } else { Err("a `)` is missing".into()) };
        }
        let value = self.atom()?;
        self.terms.push(Term::Value(value));
        Ok(())
    }

    fn atom(&mut self) -> Outcome<Value> {
        if self.rest.starts_with('\'')
            && let Some(length) = quoted_length(self.rest)
        {
            let bytes = unescape(&self.rest[1..length]);
            self.skip(length);
            return Ok(Value::number(bytes[0].into()));
        }
        let is_numeric = self.rest.starts_with(|c: char| c.is_ascii_digit());
        let (word, rest) = take_name(self.rest).ok_or_else(|| match self.rest {
            "" => "a value is missing".to_owned(),
            rest => format!("`{rest}` is not a value"),
        })?;
        self.rest = rest.trim_start();
        if !is_numeric || numeric_reference(&word).is_some() {
            return self.scope.capture(word);
        }
        let (digits, radix) = match word.as_bytes() {
            [b'0', b'x' | b'X', ..] => (&word[2..], 16),
            [b'0', b'b' | b'B', ..] => (&word[2..], 2),
            [b'0', ..] => (&word[..], 8),
            _ => (&word[..], 10),
        };
        u64::from_str_radix(digits, radix)
            .map(|number| Value::number(number as i64))
            .map_err(|_| format!("`{word}` is not a number of up to 64 bits"))
    }
}

/// The label's number in a reference such as `1f`, and whether it looks forward.
pub(super) fn numeric_reference(word: &str) -> Option<(u32, bool)> {
    Some((word.strip_suffix(['b', 'f'])?.parse().ok()?, word.ends_with('f')))
}
