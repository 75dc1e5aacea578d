//! The caches really hold their own copies, with the rules switched off.

use dc_sim::Rule;

use crate::{allowing, exit_code, machine, result};

fn unchecked(body: &str) -> u32 {
    exit_code(&mut machine(body, allowing(&[Rule::StaleCache, Rule::DmaDirty])))
}

/// RAM holds 1 and a dirty line holds 2.
const DIRTY: &str = "poke l, DATA + UNCACHED, 1; poke l, DATA, 2";

#[test]
fn a_dirty_line_reaches_ram_only_when_written_back() {
    let in_ram = |action: &str| unchecked(&format!("{DIRTY}; {action}; peek l, DATA + UNCACHED"));
    assert_eq!(in_ram("nop"), 1);
    assert_eq!(in_ram("ocbi @r1"), 1);
    assert_eq!(in_ram("caches 0x90D; peek l, DATA + 0x4000"), 1);
    assert_eq!(in_ram("peek l, DATA + 0x2000"), 1);
    assert_eq!(in_ram("ocbwb @r1"), 2);
    assert_eq!(in_ram("ocbp @r1"), 2);
    assert_eq!(in_ram("peek l, DATA + 0x4000"), 2);
    assert_eq!(in_ram("goto 1f + UNCACHED; 1: poke l, 0xF4000000, 0"), 2);
    assert_eq!(in_ram("tas.b @r1"), 0x82);
}

#[test]
fn dma_does_not_see_the_cache() {
    assert_eq!(unchecked(&format!("{DIRTY}; dma 0x0C100000, 0x0C200000; peek l, 0x8C200000")), 1);
    let overwrite = "poke l, 0xAC200000, 3; dma 0x0C200000, 0x0C100000";
    assert_eq!(unchecked(&format!("{DIRTY}; {overwrite}; peek l, DATA")), 2);
    assert_eq!(unchecked(&format!("{DIRTY}; {overwrite}; set r1, DATA; ocbi @r1; mov.l @r1,r0")), 3);
}

#[test]
fn write_through_keeps_ram_current() {
    assert_eq!(
        result("caches 0x909; peek l, DATA; poke l, DATA, 5; peek l, DATA + UNCACHED, r2; peek l, DATA; add r2,r0"),
        10
    );
}

#[test]
fn p0_and_p1_share_lines() {
    assert_eq!(result("poke l, DATA, 5; poke l, 0x0C100000, 6; peek l, DATA"), 6);
}

#[test]
fn movca_does_not_read_the_line() {
    let body = "poke l, DATA + 4 + UNCACHED, 9; set r1, DATA; movca.l r0,@r1; mov.l @(4,r1),r0";
    assert_ne!(result(body), 9);
    assert_eq!(result(&body.replace("movca", "mov")), 9);
}

#[test]
fn cache_ram_has_two_halves_and_survives_evictions() {
    let body = "caches 0x92D; poke l, 0x7C000000, 1; poke l, 0x7C002000, 20; poke l, DATA + 0x1000, 0
        peek l, 0x7C001000, r2; peek l, 0x7C003000; add r2,r0";
    assert_eq!(result(body), 21);
}

#[test]
fn a_store_queue_writes_32_bytes_past_the_cache() {
    let body = "poke l, QACR1, 0x0C; clear_line 0xE0100020; mov #7,r0; mov.l r0,@(28,r1); pref @r1; peek l, DATA + 60 + UNCACHED";
    assert_eq!(result(body), 7);
}

#[test]
fn the_tlb_maps_pages_and_reports_misses() {
    let map = "poke l, DATA + 8 + UNCACHED, 77; poke l, 0xFF000000, 0x00400000; poke l, 0xFF000004, 0x0C100174; poke l, 0xFF000010, 5; ldtlb";
    assert_eq!(result(&format!("{map}; peek l, 0x00400008")), 77);
    let miss = "set r0, 1f - 0x400; ldc r0,vbr; peek l, 0x00401000; exit; 1: peek l, 0xFF00000C";
    assert_eq!(result(&format!("{map}; {miss}")), 0x0040_1000);
}
