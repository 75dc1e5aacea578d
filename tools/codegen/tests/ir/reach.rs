//! Branches, tables, calls and constants at distances on both sides of what their instructions reach.

use crate::support::{Executable, compile};
use fastrand::Rng;
use std::fmt::Write;

const BLOCKS: usize = 12;
const STEPS: u32 = 60;

/// Executable filler of about one of the distances that matter.
fn filler(rng: &mut Rng) -> String {
    let reach = rng.choice([0, 0, 0, 128, 256, 512, 1024, 2048, 4096, 4096, 33_000]).unwrap();
    let count = rng.i32(reach - 80..=reach).max(0) / 2;
    format!("  call void asm sideeffect \".fill {count}, 2, 9\", \"\"()\n")
}

/// A function that wanders between its blocks, stirring a number; and the number that it ends with.
fn maze(rng: &mut Rng, name: usize) -> (String, u32) {
    let mut text = format!("define i32 @maze{name}() {{\nstart:\n  %x = alloca i32\n  %left = alloca i32\n");
    _ = writeln!(text, "  store i32 1, ptr %x\n  store i32 {STEPS}, ptr %left\n  br label %b0");
    let mut blocks: Vec<(Vec<u32>, Vec<usize>)> = Vec::new();
    for b in 0..BLOCKS {
        let count = rng.choice([1, 2, 3, 300]).unwrap();
        let constants: Vec<u32> = (0..count).map(|_| rng.u32(..) >> rng.choice([0, 18]).unwrap()).collect();
        let targets: Vec<usize> = (0..rng.choice([1, 2, 8]).unwrap()).map(|_| rng.usize(..BLOCKS)).collect();
        _ = writeln!(text, "b{b}:\n  %v{b}.0 = load i32, ptr %x");
        for (index, constant) in constants.iter().enumerate() {
            let op = if index % 2 == 0 { "add" } else { "xor" };
            _ = writeln!(text, "  %v{b}.{} = {op} i32 %v{b}.{index}, {constant}", index + 1);
        }
        text += &filler(rng);
        _ = writeln!(text, "  %s{b} = call i32 @stir(i32 %v{b}.{count})\n  store i32 %s{b}, ptr %x");
        _ = writeln!(text, "  %l{b} = load i32, ptr %left\n  %m{b} = add i32 %l{b}, -1\n  store i32 %m{b}, ptr %left");
        _ = writeln!(text, "  %e{b} = icmp eq i32 %m{b}, 0\n  br i1 %e{b}, label %end, label %on{b}\non{b}:");
        _ = writeln!(
            text,
            "  %k{b} = and i32 %s{b}, {}\n  switch i32 %k{b}, label %b{} [",
            targets.len() - 1,
            targets[0]
        );
        for (case, target) in targets.iter().enumerate().skip(1) {
            _ = writeln!(text, "    i32 {case}, label %b{target}");
        }
        text += "  ]\n";
        blocks.push((constants, targets));
    }
    let (mut x, mut at) = (1u32, 0);
    for _ in 0..STEPS {
        let (constants, targets) = &blocks[at];
        let mix = |x: u32, (index, &constant): (usize, &u32)| {
            if index % 2 == 0 { x.wrapping_add(constant) } else { x ^ constant }
        };
        x = constants.iter().enumerate().fold(x, mix).rotate_left(5);
        at = targets[x as usize % targets.len()];
    }
    (text + "end:\n  %r = load i32, ptr %x\n  ret i32 %r\n}\n", x)
}

#[test]
fn control_reaches_its_targets_at_any_distance() {
    let mut rng = Rng::with_seed(7);
    let count = if std::env::var_os("DC_SOAK").is_some_and(|value| value == "1") { 600 } else { 60 };
    let (functions, expected): (String, Vec<u32>) = (0..count).map(|name| maze(&mut rng, name)).unzip();
    let mut module = functions
        + "define i32 @stir(i32 %x) {\n  %r = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 5)\n  ret i32 %r\n}\n";
    module += "define void @main() {\n  %out = alloca i32\n";
    for name in 0..count {
        _ = writeln!(
            module,
            "  %r{name} = call i32 @maze{name}()\n  store i32 %r{name}, ptr %out\n  call void @write(ptr %out, i32 4)"
        );
    }
    let Some(output) = Executable::new(compile(&(module + "  ret void\n}\n"))).run() else { return };
    assert_eq!(output.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect::<Vec<_>>(), expected);
}
