//! Shapes of code that a pass could mistake for another, and that random programs seldom have.

use crate::support::{Executable, compile};

/// `body` is that of a function of `%n`, which is 40.
#[track_caller]
fn gives(expected: u32, body: &str) {
    let module = format!(
        "define i32 @subject(i32 %n) {{\nentry:\n{body}\n}}
define void @main() {{
  %out = alloca i32
  %result = call i32 @subject(i32 40)
  store i32 %result, ptr %out
  call void @write(ptr %out, i32 4)
  ret void\n}}\n"
    );
    if let Some(output) = Executable::new(compile(&module)).run() {
        assert_eq!(output, expected.to_le_bytes());
    }
}

#[test]
fn a_phase_that_wraps_meets_its_limit_again() {
    let body = "  br label %round
round:
  %i = phi i32 [ 0, %entry ], [ %next, %round ]
  %phase = phi i32 [ 0, %entry ], [ %turned, %round ]
  %count = phi i32 [ 0, %entry ], [ %counted, %round ]
  %turned = add i32 %phase, 1073741824
  %is_half = icmp eq i32 %turned, -2147483648
  %one = zext i1 %is_half to i32
  %counted = add i32 %count, %one
  %next = add i32 %i, 1
  %is_done = icmp eq i32 %next, %n
  br i1 %is_done, label %end, label %round
end:
  ret i32 %counted";
    gives(10, body);
}

#[test]
fn a_loop_shares_a_constant_with_the_one_that_its_exits_enter() {
    let body = "  br label %first
first:
  %i = phi i32 [ 0, %entry ], [ %i1, %again ]
  %s = phi i32 [ 0, %entry ], [ %s1, %again ]
  %s1 = add i32 %s, 100000
  %is_hit = icmp eq i32 %s1, %n
  br i1 %is_hit, label %second, label %again
again:
  %i1 = add i32 %i, 1
  %is_over = icmp eq i32 %i1, %n
  br i1 %is_over, label %second, label %first
second:
  %j = phi i32 [ 0, %first ], [ 1, %again ], [ %j1, %second ]
  %t = phi i32 [ 0, %first ], [ %s1, %again ], [ %t1, %second ]
  %t1 = add i32 %t, 100000
  %j1 = add i32 %j, 1
  %is_done = icmp eq i32 %j1, %n
  br i1 %is_done, label %end, label %second
end:
  ret i32 %t1";
    gives((40 + 39) * 100_000, body);
}

#[test]
fn assembly_changes_twelve_registers_in_place() {
    let each = |text: &dyn Fn(usize) -> String, separator| (0..12).map(text).collect::<Vec<_>>().join(separator);
    let results = format!("{{ {} }}", each(&|_| "i32".into(), ", "));
    let body = format!(
        "{}\n  %all = call {results} asm \"{}\", \"{},{}\"({})\n  %sum0 = add i32 0, 0\n{}\n  ret i32 %sum12",
        each(&|k| format!("  %in{k} = add i32 %n, {k}"), "\n"),
        each(&|k| format!("add ${{{k}}}, ${{{k}}}"), "; "),
        each(&|_| "=&r".into(), ","),
        each(&|k| k.to_string(), ","),
        each(&|k| format!("i32 %in{k}"), ", "),
        each(
            &|k| format!("  %out{k} = extractvalue {results} %all, {k}\n  %sum{} = add i32 %sum{k}, %out{k}", k + 1),
            "\n"
        ),
    );
    gives((40..52).map(|input| 2 * input).sum(), &body);
}
