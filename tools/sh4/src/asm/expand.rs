//! Conditions, repeats and macros: what decides which statements are assembled.

use std::collections::HashMap;
use std::rc::Rc;

use super::source::{self, Statement, is_name_character, keyword, operands};
use super::{Assembler, Error, Outcome};

const MAX_NESTING: usize = 64;
/// The most text that is read, counting each repeat and each use of a macro.
const MAX_EXPANSION: usize = 16 << 20;

struct Macro {
    /// Names and default values.
    parameters: Vec<(String, String)>,
    body: Vec<Statement>,
}

#[derive(Default)]
pub(super) struct Expansion {
    macros: HashMap<String, Rc<Macro>>,
    uses: usize,
    depth: usize,
    text_read: usize,
}

fn directive_of(statement: &Statement) -> String {
    let (word, rest) = keyword(&statement.text);
    if rest == ":" { String::new() } else { word.to_ascii_lowercase() }
}

fn closer_of(directive: &str) -> Option<&'static str> {
    match directive {
        ".if" | ".ifdef" | ".ifndef" => Some(".endif"),
        ".rept" | ".irp" => Some(".endr"),
        ".macro" => Some(".endm"),
        _ => None,
    }
}

/// The positions of the statements that open, divide and close the block that starts `statements`.
fn block_marks(statements: &[Statement], closer: &str) -> Result<Vec<usize>, Error> {
    let mut marks = vec![0];
    let mut depth = 0;
    for (index, statement) in statements.iter().enumerate().skip(1) {
        let directive = directive_of(statement);
        if closer_of(&directive) == Some(closer) {
            depth += 1;
        } else if directive == closer && depth > 0 {
            depth -= 1;
        } else if directive == closer {
            marks.push(index);
            return Ok(marks);
        } else if depth == 0 && closer == ".endif" && matches!(&*directive, ".else" | ".elseif") {
            marks.push(index);
        }
    }
    Err(statements[0].error(format!("no `{closer}` closes this")))
}

impl Assembler {
    pub(super) fn run(&mut self, mut statements: &[Statement]) -> Result<(), Error> {
        while let Some(statement) = statements.first() {
            let directive = directive_of(statement);
            let mut length = 1;
            if let Some(closer) = closer_of(&directive) {
                let marks = block_marks(statements, closer)?;
                length += marks[marks.len() - 1];
                self.charge(statement, statements[..length].iter().map(|s| s.text.len()).sum())?;
                self.block(&directive, &statements[..length], &marks)?;
            } else if let Some(definition) = self.expansion.macros.get(&directive).cloned() {
                let values = definition.bind(keyword(&statement.text).1);
                self.expand(statement, &definition.body, &values.map_err(|m| statement.error(m))?)?;
            } else {
                self.charge(statement, statement.text.len())?;
                self.statement(statement).map_err(|message| statement.error(message))?;
            }
            statements = &statements[length..];
        }
        Ok(())
    }

    fn charge(&mut self, statement: &Statement, length: usize) -> Result<(), Error> {
        self.expansion.text_read += length + 1;
        if self.expansion.text_read > MAX_EXPANSION {
            return Err(statement.error("the text expands to more than 16 MiB"));
        }
        Ok(())
    }

    fn nested(&mut self, opener: &Statement, body: &[Statement]) -> Result<(), Error> {
        if self.expansion.depth == MAX_NESTING {
            return Err(opener.error(format!("blocks and macros nest over {MAX_NESTING} deep")));
        }
        self.charge(opener, 16)?;
        self.expansion.depth += 1;
        self.run(body)?;
        self.expansion.depth -= 1;
        Ok(())
    }

    fn block(&mut self, directive: &str, block: &[Statement], marks: &[usize]) -> Result<(), Error> {
        let (opener, body) = (&block[0], &block[1..block.len() - 1]);
        let arguments = keyword(&opener.text).1;
        match directive {
            ".rept" => {
                for _ in 0..self.constant(arguments).map_err(|message| opener.error(message))? {
                    self.nested(opener, body)?;
                }
            }
            ".irp" => {
                let arguments = operands(arguments);
                let (name, values) = arguments.split_first().ok_or_else(|| opener.error("a name is missing"))?;
                for value in values {
                    self.expand(opener, body, &[(name, value)])?;
                }
            }
            ".macro" => {
                let mut words = arguments.split([',', ' ', '\t']).filter(|word| !word.is_empty());
                let name = words.next().ok_or_else(|| opener.error("a name is missing"))?;
                let parameters = words
                    .map(|word| word.split_once('=').unwrap_or((word, "")))
                    .map(|(name, default)| (name.to_owned(), default.to_owned()))
                    .collect();
                let definition = Macro { parameters, body: body.to_vec() };
                self.expansion.macros.insert(name.to_ascii_lowercase(), Rc::new(definition));
            }
            _ => {
                for arm in marks.windows(2) {
                    let test = &block[arm[0]];
                    if self.holds(test).map_err(|message| test.error(message))? {
                        return self.nested(test, &block[arm[0] + 1..arm[1]]);
                    }
                }
            }
        }
        Ok(())
    }

    fn holds(&mut self, test: &Statement) -> Outcome<bool> {
        let argument = keyword(&test.text).1;
        Ok(match &*directive_of(test) {
            ".else" => true,
            ".ifdef" => self.symbols.is_defined(&source::name(argument)?),
            ".ifndef" => !self.symbols.is_defined(&source::name(argument)?),
            _ => self.constant(argument)? != 0,
        })
    }

    /// Assembles `body` with each `\name` replaced by its value.
    fn expand(&mut self, user: &Statement, body: &[Statement], values: &[(&str, &str)]) -> Result<(), Error> {
        let serial = self.expansion.uses.to_string();
        self.expansion.uses += 1;
        let mut expanded = Vec::new();
        for statement in body {
            let mut pieces = statement.text.split('\\');
            let mut text = pieces.next().unwrap_or_default().to_owned();
            for piece in pieces {
                let end = piece.find(|c| !is_name_character(c)).unwrap_or(piece.len());
                let (value, rest) = match values.iter().find(|(name, _)| *name == &piece[..end]) {
                    Some((_, value)) => (*value, &piece[end..]),
                    None if piece.starts_with('@') => (&*serial, &piece[1..]),
                    None if piece.starts_with("()") => ("", &piece[2..]),
                    None => ("\\", piece),
                };
                self.charge(user, value.len())?;
                text.extend([value, rest]);
            }
            let parts = source::statements(&text).map_err(|e| statement.error(e.message))?;
            expanded.extend(parts.into_iter().map(|part| Statement { line: statement.line, ..part }));
        }
        self.nested(user, &expanded)
    }
}

impl Macro {
    fn bind<'a>(&'a self, arguments: &'a str) -> Outcome<Vec<(&'a str, &'a str)>> {
        let arguments = operands(arguments);
        if arguments.len() > self.parameters.len() {
            return Err(format!("the macro takes {} arguments", self.parameters.len()));
        }
        let given = |index: usize| arguments.get(index).copied().filter(|text| !text.is_empty());
        let parameters = self.parameters.iter().enumerate();
        Ok(parameters.map(|(i, (name, default))| (&**name, given(i).unwrap_or(default))).collect())
    }
}
