//! Loops whose counters are reduced and whose checks are moved out, run on both sides of every limit.

use crate::support::{Executable, compile};
use fastrand::Rng;
use std::fmt::Write;

const PREDICATES: [&str; 10] = ["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"];
const MOST_ROUNDS: u32 = 40;

fn holds(predicate: &str, a: u32, b: u32) -> bool {
    let order = if predicate.starts_with('s') { (a as i32).cmp(&(b as i32)) } else { a.cmp(&b) };
    match &predicate[predicate.len() - 2..] {
        "eq" => order.is_eq(),
        "ne" => order.is_ne(),
        "lt" => order.is_lt(),
        "le" => order.is_le(),
        "gt" => order.is_gt(),
        _ => order.is_ge(),
    }
}

/// A way out of the loop, by a comparison of `counter × scale + offset` with an argument.
struct Gate {
    scale: u32,
    offset: u32,
    predicate: &'static str,
    limit_comes_first: bool,
    leaves_if: bool,
    is_rare: bool,
}

struct Loop {
    step: u32,
    gates: Vec<Gate>,
    /// Whether the work uses the counter, which otherwise only counts.
    is_indexed: bool,
}

impl Loop {
    fn new(rng: &mut Rng) -> Self {
        let count = rng.usize(1..5);
        let usual = rng.usize(..count);
        let gate = |index| Gate {
            scale: rng.choice([1, 1, 1, 1, 2, 4, 12, u32::MAX]).unwrap(),
            offset: rng.i32(-2..3) as u32,
            predicate: rng.choice(PREDICATES).unwrap(),
            limit_comes_first: rng.bool(),
            leaves_if: rng.bool(),
            is_rare: index != usual,
        };
        let gates = (0..count).map(gate).collect();
        Self { step: rng.choice([1, 1, 1, u32::MAX, 2, 3]).unwrap(), gates, is_indexed: rng.bool() }
    }

    fn text(&self, name: usize) -> String {
        let (last, step) = (self.gates.len(), self.step as i32);
        let limits: String = (0..last).map(|g| format!(", i32 %limit{g}")).collect();
        let mut text = format!("define i32 @loop{name}(i32 %start{limits}) {{\nentry:\n  br label %g0\ng0:\n");
        _ = writeln!(text, "  %i = phi i32 [ %start, %entry ], [ %next, %g{last} ]");
        _ = writeln!(text, "  %h0 = phi i32 [ 1, %entry ], [ %h{last}, %g{last} ]\n  %next = add i32 %i, {step}");
        let mut exits = String::new();
        for (g, gate) in self.gates.iter().enumerate() {
            let (after, scale, offset) = (g + 1, gate.scale as i32, gate.offset as i32);
            _ = writeln!(text, "  %s{g} = mul i32 %i, {scale}\n  %x{g} = add i32 %s{g}, {offset}");
            let stirred = if self.is_indexed { format!("%x{g}") } else { "7".into() };
            _ = writeln!(text, "  %m{g} = mul i32 %h{g}, 31\n  %h{after} = xor i32 %m{g}, {stirred}");
            let (mut sides, mut targets) =
                ([format!("%x{g}"), format!("%limit{g}")], [format!("%g{after}"), format!("%out{g}")]);
            sides.rotate_left(gate.limit_comes_first.into());
            targets.rotate_left(gate.leaves_if.into());
            let weights = if gate.is_rare { format!(", !prof !{}", u8::from(gate.leaves_if)) } else { String::new() };
            _ = writeln!(text, "  %c{g} = icmp {} i32 {}", gate.predicate, sides.join(", "));
            _ = writeln!(text, "  br i1 %c{g}, label {}{weights}\ng{after}:", targets.join(", label "));
            _ = writeln!(exits, "out{g}:\n  %r{g} = add i32 %h{after}, {g}\n  ret i32 %r{g}");
        }
        format!("{text}  br label %g0\n{exits}}}\n")
    }

    /// Arguments that put each limit near some early round's index.
    fn arguments(&self, rng: &mut Rng) -> Vec<u32> {
        let start = rng.choice([0u32, 0, 20, 1 << 31]).unwrap().wrapping_add_signed(rng.i32(-6..6));
        let limit = |gate: &Gate| {
            let counter = start.wrapping_add(self.step.wrapping_mul(rng.i32(-1..7) as u32));
            counter.wrapping_mul(gate.scale).wrapping_add(gate.offset).wrapping_add_signed(rng.i32(-1..2))
        };
        std::iter::once(start).chain(self.gates.iter().map(limit)).collect()
    }

    /// `None` if it goes on too long.
    fn result(&self, arguments: &[u32]) -> Option<u32> {
        let mut hash = 1u32;
        for counter in (0..MOST_ROUNDS).map(|round| arguments[0].wrapping_add(round.wrapping_mul(self.step))) {
            for ((gate, &limit), number) in self.gates.iter().zip(&arguments[1..]).zip(0..) {
                let index = counter.wrapping_mul(gate.scale).wrapping_add(gate.offset);
                hash = hash.wrapping_mul(31) ^ if self.is_indexed { index } else { 7 };
                let (a, b) = if gate.limit_comes_first { (limit, index) } else { (index, limit) };
                if holds(gate.predicate, a, b) == gate.leaves_if {
                    return Some(hash.wrapping_add(number));
                }
            }
        }
        None
    }
}

#[test]
fn loops_leave_in_the_right_round_by_the_right_way() {
    let mut rng = Rng::with_seed(11);
    let count = if std::env::var_os("DC_SOAK").is_some_and(|value| value == "1") { 20_000 } else { 1000 };
    let mut module = String::new();
    let (mut main, mut expected) = (String::new(), Vec::new());
    for name in 0..count {
        let subject = Loop::new(&mut rng);
        module += &subject.text(name);
        _ = writeln!(module, "define void @try{name}() {{\n  %out = alloca i32");
        for trial in 0..12 {
            let arguments = subject.arguments(&mut rng);
            let Some(result) = subject.result(&arguments) else { continue };
            let list: Vec<String> = arguments.iter().map(|&argument| format!("i32 {}", argument as i32)).collect();
            _ = writeln!(module, "  %r{trial} = call i32 @loop{name}({})", list.join(", "));
            _ = writeln!(module, "  store i32 %r{trial}, ptr %out\n  call void @write(ptr %out, i32 4)");
            expected.push((name, arguments, result));
        }
        module += "  ret void\n}\n";
        _ = writeln!(main, "  call void @try{name}()");
    }
    _ = writeln!(module, "define void @main() {{\n{main}  ret void\n}}");
    module += "!0 = !{!\"branch_weights\", i32 2000, i32 1}\n!1 = !{!\"branch_weights\", i32 1, i32 2000}\n";
    let Some(output) = Executable::new(compile(&module)).run() else { return };
    assert_eq!(output.len(), 4 * expected.len());
    for (&word, (name, arguments, result)) in output.as_chunks().0.iter().zip(expected) {
        assert_eq!(u32::from_le_bytes(word), result, "loop{name}{arguments:?}");
    }
}
