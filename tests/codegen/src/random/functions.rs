//! Whole programs: types, a table, helper functions, a main function, and the case that calls it.

use super::{
    dice::Dice,
    scope::{Signature, Variable, Writer, mixed},
    types::{Palette, Type, list},
};

/// How many times a program is run, each with new arguments.
const ROUNDS: usize = 24;

/// The program of `seed`, as a module.
pub fn module(seed: u32) -> String {
    let dice = &mut Dice(seed.into());
    let palette = Palette::new(dice);
    let mut text = format!("mod seed_{seed} {{\n    use dc_test_report::{{Noise, Report, random::*}};\n");
    text += &palette.declarations;

    let mut statics = Vec::new();
    if dice.one_in(3) {
        let (item, length) = (dice.pick(&palette.scalars), dice.between(2, 12));
        let kind = Type::Array(Type::Scalar(item).into(), length);
        text += &format!("    static TABLE: {kind} = [{}];\n", list((0..length).map(|_| item.literal(dice))));
        statics.push(Variable { name: "TABLE".into(), kind, mutable: false, unread: false });
    }

    // Most programs are small, for the sake of number; a few are large enough to need long branches.
    let statements = if dice.one_in(25) { 90 } else { dice.between(10, 26) };
    let helpers = dice.below(3);
    let mut signatures = Vec::new();
    for index in 0..=helpers {
        let is_main = index == helpers;
        let budget = if is_main { statements - helpers * (statements / 4) } else { statements / 4 };
        let writer = Writer {
            dice,
            palette: &palette,
            callees: &signatures,
            variables: statics.clone(),
            text: String::new(),
            indent: 2,
            loops: 0,
            budget,
            names: 0,
        };
        let signature = writer.function(&format!("f{index}"), is_main, &mut text);
        signatures.push(signature);
    }

    let main = &signatures[helpers];
    let arguments = list(main.parameters.iter().map(|kind| format!("<{kind} as Scalar>::input(noise)")));
    let checksum = mixed("sum", "value", &main.result);
    text + &format!(
        "    fn round(noise: &mut Noise) -> u32 {{
        let (sum, value) = {callee}({arguments});
        {checksum}
    }}
    pub fn run(report: &mut Report) {{
        rounds(report, {seed}, {ROUNDS}, round);
    }}
}}
",
        callee = main.callee
    )
}

impl Writer<'_> {
    /// Appends a function to `module`. The main one takes only scalars, and calls every other.
    fn function(mut self, name: &str, is_main: bool, module: &mut String) -> Signature {
        let scalars = &self.palette.scalars;
        let mut parameters = vec![Type::Scalar(scalars[0])];
        let crowded = self.dice.one_in(3);
        for _ in 0..if crowded { self.dice.between(8, 16) } else { self.dice.between(2, 5) } {
            let kind = if is_main { Type::Scalar(self.dice.pick(scalars)) } else { self.palette.any(self.dice) };
            parameters.insert(self.dice.below(parameters.len() + 1), kind);
        }
        let borrowed = (!is_main && self.dice.one_in(2)).then(|| match self.palette.aggregates.is_empty() {
            true => self.palette.any(self.dice),
            false => self.dice.pick(&self.palette.aggregates),
        });

        let mut declared: Vec<String> =
            parameters.iter().map(|kind| format!("mut {}: {kind}", self.declare(kind.clone(), true))).collect();
        let mut types: Vec<String> = parameters.iter().map(Type::to_string).collect();
        if let Some(kind) = &borrowed {
            declared.push(format!("place: &mut {kind}"));
            types.push(format!("&mut {kind}"));
            self.variables.push(Variable { name: "(*place)".into(), kind: kind.clone(), mutable: true, unread: false });
        }

        self.line("let mut sum = 1u32;");
        if is_main {
            let share = self.budget / (self.callees.len() + 1);
            for callee in 0..self.callees.len() {
                self.budget = share;
                self.statements();
                self.call(callee);
            }
            self.budget = share;
        }
        self.statements();

        let result = self.palette.any(self.dice);
        let value = self.value(&result, 1);
        // Reading every variable at the end keeps them all alive, which exhausts the registers.
        for variable in &mut self.variables {
            variable.unread |= crowded && variable.mutable && variable.kind.weight() == 1;
        }
        self.close(0);
        self.line(&format!("(sum, {value})"));

        let convention = self.dice.pick(&["", "", "extern \"C\" "]);
        let callee = match self.dice.one_in(3) {
            true => format!("core::hint::black_box({name} as {convention}fn({}) -> (u32, {result}))", list(types)),
            false => name.into(),
        };
        let inlining = self.dice.pick(&["#[inline(never)] ", "#[inline(never)] ", ""]);
        *module += &format!(
            "    {inlining}{convention}fn {name}({}) -> (u32, {result}) {{\n{}    }}\n",
            list(declared),
            self.text
        );
        Signature { callee, parameters, borrowed, result }
    }
}
