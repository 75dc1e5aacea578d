//! Runs the linker script, giving every part an address.

use super::cache;
use crate::Error;
use crate::program::Program;
use crate::script::{Command, Context, DISCARD, Expression, Script, Section, Statement};
use crate::symbols::{Definition, SymbolId};
use std::collections::BTreeMap;

pub struct OutputSection<'a> {
    pub name: &'a str,
    pub start: u64,
    pub end: u64,
    pub align: u64,
    pub no_load: bool,
    pub region: Option<&'a str>,
    /// Indexes [`Program::parts`], in order of address.
    pub parts: Vec<usize>,
}

pub struct Region<'a> {
    pub name: &'a str,
    pub origin: u64,
    pub length: u64,
    /// The end of what it holds so far.
    pub used_to: u64,
}

#[derive(Default)]
pub struct Placement<'a> {
    /// By part.
    pub addresses: Vec<u64>,
    pub sections: Vec<OutputSection<'a>>,
    pub regions: Vec<Region<'a>>,
    /// What the script and the job define.
    pub values: BTreeMap<&'a str, u64>,
    /// The first assertion that did not hold.
    pub failed_assertion: Option<String>,
}

impl Placement<'_> {
    pub fn address(&self, program: &Program, mut symbol: SymbolId) -> Option<u32> {
        let mut offset = 0u32;
        // The limit ends a circle of aliases.
        for _ in 0..16 {
            let (part, within) = match program.symbols.definition(symbol) {
                Definition::Undefined => {
                    return Some(offset.wrapping_add(*self.values.get(program.symbols.name(symbol))? as u32));
                }
                Definition::Absolute(value) => return Some(offset.wrapping_add(value)),
                Definition::Inside(id, within) => (*program.part_index.get(&id)?, within),
            };
            match program.parts[part].alias_of {
                Some((target, more)) => (symbol, offset) = (target, offset.wrapping_add_signed(more)),
                None => return Some(offset.wrapping_add(within).wrapping_add(*self.addresses.get(part)? as u32)),
            }
        }
        None
    }
}

pub struct Placer<'a> {
    pub script: &'a Script<'a>,
    pub given: &'a [(&'a str, u32)],
    /// For each `*(...)` of the script, its parts.
    pub members: Vec<Vec<usize>>,
    /// For each part, those that it should not evict from the instruction cache.
    rivals: Vec<Vec<usize>>,
}

impl<'a> Placer<'a> {
    pub fn new(program: &Program, script: &'a Script<'a>, given: &'a [(&'a str, u32)]) -> Result<Self, Error> {
        let mut members = vec![Vec::new(); script.inputs.len()];
        for (index, part) in program.parts.iter().enumerate().filter(|(_, part)| part.alias_of.is_none()) {
            match script.home_of(&part.atom.section) {
                Some(home) => members[home].push(index),
                None => {
                    let (what, section) = (program.describe(part.id), &part.atom.section);
                    return Err(Error(format!(
                        "{}: no output section takes `{section}`, which holds {what}",
                        script.name
                    )));
                }
            }
        }
        for (members, _) in members.iter_mut().zip(&script.inputs).filter(|(_, inputs)| inputs.sort) {
            members.sort_by_key(|&index| &program.parts[index].atom.section);
        }
        Ok(Self { script, given, members, rivals: cache::rivals(program) })
    }

    /// Runs the script twice, so that an expression may use what comes after it.
    pub fn place(&self, program: &Program) -> Result<Placement<'a>, Error> {
        let draft = self.pass(program, None)?;
        self.pass(program, Some(&draft))
    }

    fn pass(&self, program: &Program, draft: Option<&Placement<'a>>) -> Result<Placement<'a>, Error> {
        let now = Placement {
            addresses: draft.map_or_else(|| vec![0; program.parts.len()], |draft| draft.addresses.clone()),
            values: self.given.iter().map(|&(name, value)| (name, value.into())).collect(),
            ..Placement::default()
        };
        let mut pass =
            Pass { placer: self, program, draft, now, is_placed: vec![false; program.parts.len()], here: 0, line: 1 };
        let outcome = pass.regions().and_then(|()| pass.run(&self.script.statements));
        outcome.map_err(|message| Error(format!("{}:{}: {message}", self.script.name, pass.line)))?;
        Ok(pass.now)
    }
}

struct Pass<'p, 'a> {
    placer: &'p Placer<'a>,
    program: &'p Program<'p>,
    /// The first pass's answers. During that pass, what is not yet known counts as zero.
    draft: Option<&'p Placement<'a>>,
    now: Placement<'a>,
    is_placed: Vec<bool>,
    here: u64,
    line: usize,
}

impl Pass<'_, '_> {
    fn lookup(&self, what: &str, name: &str, find: impl Fn(&Placement) -> Option<u64>) -> Result<u64, String> {
        let found = find(&self.now).or_else(|| self.draft.map_or(Some(0), &find));
        found.ok_or_else(|| format!("there is no {what} `{name}`"))
    }

    fn is_defined(&self, name: &str) -> bool {
        let symbols = self.program.symbols;
        self.now.values.contains_key(name)
            || symbols.global(name).is_some_and(|id| symbols.definition(id) != Definition::Undefined)
    }
}

impl Context for Pass<'_, '_> {
    fn symbol(&self, name: &str) -> Result<u64, String> {
        if name == "." {
            return Ok(self.here);
        }
        self.lookup("symbol", name, |placement| {
            let in_program =
                || placement.address(self.program, self.program.symbols.scope(0).find(name)?).map(u64::from);
            placement.values.get(name).copied().or_else(in_program)
        })
    }

    fn property(&self, property: &str, name: &str) -> Result<u64, String> {
        match property {
            "DEFINED" => Ok(self.is_defined(name).into()),
            "ORIGIN" | "LENGTH" => self.lookup("memory region", name, |placement| {
                let region = placement.regions.iter().find(|region| region.name == name)?;
                Some(if property == "ORIGIN" { region.origin } else { region.length })
            }),
            _ => self.lookup("output section", name, |placement| {
                let section = placement.sections.iter().find(|section| section.name == name)?;
                Some(if property == "ADDR" { section.start } else { section.end - section.start })
            }),
        }
    }
}

impl<'a> Pass<'_, 'a> {
    /// An address or size. The 33rd bit lets a region end at the very top.
    fn bounded(&self, expression: &Expression) -> Result<u64, String> {
        match expression.evaluate(self)? {
            value if value <= 1 << 32 => Ok(value),
            _ if self.draft.is_none() => Ok(0),
            value => Err(format!("{value:#x} is beyond the 32-bit address space")),
        }
    }

    fn regions(&mut self) -> Result<(), String> {
        for region in &self.placer.script.regions {
            let (origin, length) = (self.bounded(&region.origin)?, self.bounded(&region.length)?);
            self.now.regions.push(Region { name: region.name, origin, length, used_to: origin });
        }
        Ok(())
    }

    fn run(&mut self, statements: &'a [Statement<'a>]) -> Result<(), String> {
        for Statement { line, command } in statements {
            self.line = *line;
            match command {
                Command::Assign { name: ".", value, .. } => self.here = self.bounded(value)?,
                Command::Assign { name, provide: true, .. } if self.is_defined(name) => {}
                Command::Assign { name, value, .. } => _ = self.now.values.insert(name, value.evaluate(self)?),
                Command::Assert(condition, message) => {
                    if condition.evaluate(self)? == 0 {
                        self.now
                            .failed_assertion
                            .get_or_insert(format!("{}:{line}: {message}", self.placer.script.name));
                    }
                }
                Command::Section(section) => self.section(section)?,
                Command::Inputs(index) => {
                    for &part in &self.placer.members[*index] {
                        let atom = &self.program.parts[part].atom;
                        let rivals = self.placer.rivals[part].iter().filter(|&&rival| self.is_placed[rival]);
                        let taken =
                            rivals.map(|&rival| (self.now.addresses[rival], self.program.parts[rival].atom.size));
                        let start = cache::first_clear(self.here, atom.size, taken.collect());
                        (self.now.addresses[part], self.is_placed[part]) =
                            (start.next_multiple_of(atom.align.into()), true);
                        self.here = self.now.addresses[part] + u64::from(atom.size);
                    }
                }
            }
        }
        Ok(())
    }

    fn section(&mut self, section: &'a Section<'a>) -> Result<(), String> {
        let inputs = section
            .body
            .iter()
            .filter_map(|it| if let Command::Inputs(index) = it.command { Some(index) } else { None });
        let parts: Vec<usize> = inputs.flat_map(|index| &self.placer.members[index]).copied().collect();
        if section.name == DISCARD {
            let needed = parts.first().map(|&part| self.program.describe(self.program.parts[part].id));
            return needed.map_or(Ok(()), |what| Err(format!("{what} is discarded, but the program uses it")));
        }
        let find = |name| {
            self.now
                .regions
                .iter()
                .position(|region| region.name == name)
                .ok_or(format!("there is no memory region `{name}`"))
        };
        let region = section.region.map(find).transpose()?;
        let asked = section.align.as_ref().map_or(Ok(1), |align| self.bounded(align))?;
        let align =
            parts.iter().map(|&part| u64::from(self.program.parts[part].atom.align)).fold(asked.max(1), u64::max);
        self.here = match &section.address {
            Some(address) => self.bounded(address)?,
            None => region.map_or(self.here, |region| self.now.regions[region].used_to).next_multiple_of(align),
        };
        let start = self.here;
        for statement in &section.body {
            let before = self.here;
            self.run(std::slice::from_ref(statement))?;
            if self.here < before && self.draft.is_some() {
                return Err("`.` cannot move backwards".into());
            }
            self.here = self.here.max(before);
        }
        if let Some(region) = region {
            self.now.regions[region].used_to = self.here;
        }
        let Section { name, no_load, region, .. } = *section;
        self.now.sections.push(OutputSection { name, start, end: self.here, align, no_load, region, parts });
        Ok(())
    }
}
