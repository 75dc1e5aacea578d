! Exchanges the r5 opcodes of the table at r4 with those in the code, and then sets BBRB to r6. Doing it again undoes it.
!
! This is assembly because Rust code may call anything, such as memcpy, and there may be a breakpoint in it.

    .section .text.__dc_gdb_exchange, "ax"
    .balign 4
    .global __dc_gdb_exchange
__dc_gdb_exchange:
    mov.l   .Lgdb_bbrb, r3
    mov     #0, r0
    mov.w   r0, @r3
    tst     r5, r5
    bt      .Lgdb_arm
.Lgdb_next:
    mov.l   @r4+, r1
    mov.w   @r4, r0
    mov.w   @r1, r2
    mov.w   r0, @r1
    ocbwb   @r1
    mov.w   r2, @r4
    dt      r5
    bf/s    .Lgdb_next
    add     #4, r4
    mov.l   .Lgdb_uncached, r0
    jmp     @r0
    nop

! CCR is written from P2, and the cache is not ready for eight instructions.
.Lgdb_empty_cache:
    mov.l   .Lgdb_ccr, r1
    mov.l   .Lgdb_invalidate, r2
    mov.l   @r1, r0
    or      r2, r0
    mov.l   r0, @r1
    nop
    nop
    nop
    nop
    nop
    nop
    nop
    nop
.Lgdb_arm:
    mov.w   r6, @r3
    rts
    nop

    .balign 4
.Lgdb_bbrb:         .long 0xff200014
.Lgdb_ccr:          .long 0xff00001c
.Lgdb_invalidate:   .long 0x00000800
.Lgdb_uncached:     .long .Lgdb_empty_cache + 0x20000000
