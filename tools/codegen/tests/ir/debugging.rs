//! Line tables, inlined frames and call-frame information, as GDB reads them.

use crate::support::{Executable, compile, output};
use std::process::Command;

/// `main` calls `big`, whose frame is beyond any short displacement. Inlined into that, `helper` calls `check`, a
/// leaf but for its call to `fail`.
pub const MODULE: &str = r#"
define void @main() !dbg !10 {
  call void @big(i32 1), !dbg !11
  ret void, !dbg !11
}
define void @big(i32 %n) !dbg !20 {
  %buffer = alloca [70000 x i8], align 32
  call void @check(ptr %buffer, i32 %n), !dbg !23
  call void @write(ptr %buffer, i32 %n), !dbg !21
  ret void, !dbg !21
}
define void @check(ptr %p, i32 %n) !dbg !30 {
start:
  %ok = icmp eq i32 %n, 0, !dbg !31
  br i1 %ok, label %good, label %bad, !dbg !31
good:
  ret void, !dbg !31
bad:
  call void @fail(), !dbg !32
  unreachable, !dbg !32
}
define void @fail() !dbg !40 {
  call void @llvm.trap(), !dbg !41
  unreachable, !dbg !41
}
!1 = !DIFile(filename: "game.rs", directory: "/source")
!2 = !DIFile(filename: "library.rs", directory: "/source")
!3 = !DINamespace(name: "library", scope: null)
!10 = distinct !DISubprogram(name: "main", scope: null, file: !1, line: 10)
!11 = !DILocation(line: 11, column: 5, scope: !10)
!20 = distinct !DISubprogram(name: "big", scope: null, file: !1, line: 20)
!21 = !DILocation(line: 21, column: 5, scope: !20)
!22 = distinct !DISubprogram(name: "helper", scope: !3, file: !2, line: 50)
!23 = !DILocation(line: 53, column: 9, scope: !22, inlinedAt: !21)
!30 = distinct !DISubprogram(name: "check", scope: null, file: !1, line: 30)
!31 = !DILocation(line: 31, column: 5, scope: !30)
!32 = !DILocation(line: 32, column: 5, scope: !30)
!40 = distinct !DISubprogram(name: "fail", scope: null, file: !1, line: 40)
!41 = !DILocation(line: 41, column: 5, scope: !40)
"#;

#[test]
fn binutils_finds_no_fault() {
    let executable = Executable::new(compile(MODULE));
    let Some(dump) = executable.inspect("sh-elf-readelf", &["--all", "--debug-dump", "--lint"]) else { return };
    let complaints =
        Command::new("sh-elf-readelf").args(["--all", "--debug-dump"]).arg(&executable.path).output().unwrap().stderr;
    assert_eq!(String::from_utf8_lossy(&complaints), "");
    assert!(
        dump.contains("DW_TAG_inlined_subroutine") && dump.contains("Flags:                             0x9, sh4"),
        "{dump}"
    );
}

#[test]
fn gdb_names_every_line_of_a_crash() {
    if ["qemu-sh4", "gdb-multiarch"].iter().any(|tool| output(Command::new(tool).arg("--version")).is_none()) {
        return;
    }
    let executable = Executable::new(compile(MODULE));
    let socket = executable.folder.path().join("gdb.socket");
    let mut qemu = Command::new("qemu-sh4").arg("-g").arg(&socket).arg(&executable.path).spawn().unwrap();
    for _ in (0..600).take_while(|_| !socket.exists()) {
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    let target = format!("target remote {}", socket.display());
    let log = executable.inspect(
        "gdb-multiarch",
        &["-batch", "-nx", "-ex", &target, "-ex", "break fail", "-ex", "continue", "-ex", "backtrace", "-ex", "kill"],
    );
    _ = qemu.kill();
    qemu.wait().unwrap();

    let log = log.unwrap();
    let frames: Vec<&str> = log.lines().filter(|line| line.starts_with('#')).collect();
    let expected = [
        ("fail", "game.rs:41"),
        ("check", "game.rs:32"),
        ("library::helper", "library.rs:53"),
        ("big", "game.rs:21"),
        ("main", "game.rs:11"),
    ];
    assert!(frames.len() >= expected.len(), "{log}");
    for (frame, (function, line)) in frames.iter().zip(expected) {
        assert!(frame.contains(&format!(" {function} ()")) && frame.ends_with(line), "{log}");
    }
}
