//! Evaluates a linker script's expressions.

#[derive(Debug)]
pub enum Expression<'a> {
    Number(u64),
    /// A symbol, or `.`.
    Name(&'a str),
    /// `ORIGIN`, `LENGTH`, `ADDR`, `SIZEOF` or `DEFINED`, of a name.
    Property(&'a str, &'a str),
    /// An operator or a function, by its spelling.
    Apply(&'a str, Vec<Expression<'a>>),
}

pub trait Context {
    fn symbol(&self, name: &str) -> Result<u64, String>;
    fn property(&self, property: &str, name: &str) -> Result<u64, String>;
}

impl Expression<'_> {
    pub fn evaluate(&self, context: &impl Context) -> Result<u64, String> {
        let (operator, operands) = match self {
            Expression::Number(number) => return Ok(*number),
            Expression::Name(name) => return context.symbol(name),
            Expression::Property(property, name) => return context.property(property, name),
            Expression::Apply(operator, operands) => (*operator, operands),
        };
        if let ("?", [condition, then, otherwise]) = (operator, &operands[..]) {
            return if condition.evaluate(context)? != 0 { then } else { otherwise }.evaluate(context);
        }
        let values = operands.iter().map(|operand| operand.evaluate(context)).collect::<Result<Vec<_>, _>>()?;
        let aligned = |value: u64, align| value.checked_next_multiple_of(align).ok_or("ALIGN needs a size above zero");
        Ok(match (operator, &values[..]) {
            ("ALIGN", &[align]) => aligned(context.symbol(".")?, align)?,
            ("ALIGN", &[value, align]) => aligned(value, align)?,
            ("ABSOLUTE", &[a]) => a,
            ("MAX", &[a, b]) => a.max(b),
            ("MIN", &[a, b]) => a.min(b),
            ("-", &[a]) => a.wrapping_neg(),
            ("~", &[a]) => !a,
            ("!", &[a]) => (a == 0).into(),
            ("+", &[a, b]) => a.wrapping_add(b),
            ("-", &[a, b]) => a.wrapping_sub(b),
            ("*", &[a, b]) => a.wrapping_mul(b),
            ("/", &[a, b]) => a.checked_div(b).ok_or("division by zero")?,
            ("%", &[a, b]) => a.checked_rem(b).ok_or("division by zero")?,
            ("<<", &[a, b]) => a.unbounded_shl(b.min(64) as u32),
            (">>", &[a, b]) => a.unbounded_shr(b.min(64) as u32),
            ("&", &[a, b]) => a & b,
            ("|", &[a, b]) => a | b,
            ("&&", &[a, b]) => (a != 0 && b != 0).into(),
            ("||", &[a, b]) => (a != 0 || b != 0).into(),
            ("==", &[a, b]) => (a == b).into(),
            ("!=", &[a, b]) => (a != b).into(),
            ("<", &[a, b]) => (a < b).into(),
            (">", &[a, b]) => (a > b).into(),
            ("<=", &[a, b]) => (a <= b).into(),
            (">=", &[a, b]) => (a >= b).into(),
            _ => return Err(format!("there is no function {operator} of {} arguments", values.len())),
        })
    }
}
