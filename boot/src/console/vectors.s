! The exception vectors, which follow start.s in its section: VBR is _start. The gaps between them hold the rest of the
! assembly code.
!
! The processor arrives with SR.BL and SR.RB set, and has pushed nothing. Bank 1's r0 to r7 are ours to use. No vector may
! begin with a branch.

    .org 0x100
.Lfault:
    mov.l   .Lfault_stack, r0
    mov.l   .Lon_fault, r1

! r0 is the top of a stack, and r1 a function that takes a pointer to what is pushed here: exception.rs's Context.
.Lsave:
    mov.l   r15, @-r0
    mov     r0, r15
    mov.l   r14, @-r15
    mov.l   r13, @-r15
    mov.l   r12, @-r15
    mov.l   r11, @-r15
    mov.l   r10, @-r15
    mov.l   r9, @-r15
    mov.l   r8, @-r15
    stc.l   r7_bank, @-r15
    stc.l   r6_bank, @-r15
    stc.l   r5_bank, @-r15
    stc.l   r4_bank, @-r15
    stc.l   r3_bank, @-r15
    stc.l   r2_bank, @-r15
    stc.l   r1_bank, @-r15
    stc.l   r0_bank, @-r15
    stc.l   spc, @-r15
    stc.l   ssr, @-r15
    mov     r1, r8
    mov.l   .Lhandler_sr, r0
    ldc     r0, sr
    sts.l   pr, @-r15
    stc.l   gbr, @-r15
    sts.l   mach, @-r15
    sts.l   macl, @-r15
    sts.l   fpul, @-r15
    sts.l   fpscr, @-r15
    mov.l   .Lpaired_fpscr, r9
    lds     r9, fpscr
    fmov    xd14, @-r15
    fmov    xd12, @-r15
    fmov    xd10, @-r15
    fmov    xd8, @-r15
    fmov    xd6, @-r15
    fmov    xd4, @-r15
    fmov    xd2, @-r15
    fmov    xd0, @-r15
    fmov    dr14, @-r15
    fmov    dr12, @-r15
    fmov    dr10, @-r15
    fmov    dr8, @-r15
    fmov    dr6, @-r15
    fmov    dr4, @-r15
    fmov    dr2, @-r15
    fmov    dr0, @-r15
    fschg

    jsr     @r8
    mov     r15, r4

    lds     r9, fpscr
    fmov    @r15+, dr0
    fmov    @r15+, dr2
    fmov    @r15+, dr4
    fmov    @r15+, dr6
    fmov    @r15+, dr8
    fmov    @r15+, dr10
    fmov    @r15+, dr12
    fmov    @r15+, dr14
    fmov    @r15+, xd0
    fmov    @r15+, xd2
    fmov    @r15+, xd4
    fmov    @r15+, xd6
    fmov    @r15+, xd8
    fmov    @r15+, xd10
    fmov    @r15+, xd12
    fmov    @r15+, xd14
    lds.l   @r15+, fpscr
    lds.l   @r15+, fpul
    lds.l   @r15+, macl
    lds.l   @r15+, mach
    ldc.l   @r15+, gbr
    lds.l   @r15+, pr
    mov.l   .Lvector_sr, r0
    ldc     r0, sr
    ldc.l   @r15+, ssr
    ldc.l   @r15+, spc
    ldc.l   @r15+, r0_bank
    ldc.l   @r15+, r1_bank
    ldc.l   @r15+, r2_bank
    ldc.l   @r15+, r3_bank
    ldc.l   @r15+, r4_bank
    ldc.l   @r15+, r5_bank
    ldc.l   @r15+, r6_bank
    ldc.l   @r15+, r7_bank
    mov.l   @r15+, r8
    mov.l   @r15+, r9
    mov.l   @r15+, r10
    mov.l   @r15+, r11
    mov.l   @r15+, r12
    mov.l   @r15+, r13
    mov.l   @r15+, r14
    mov.l   @r15, r15
    rte
    nop

    .balign 4
.Lfault_stack:      .long {fault_stack} + {fault_stack_size}
.Lon_fault:         .long {on_fault}
.Lhandler_sr:       .long 0x400000f0    ! bank 0, faults allowed, FPU on, interrupts masked
.Lvector_sr:        .long 0x700000f0    ! bank 1, blocked
.Lpaired_fpscr:     .long 0x00140000    ! the resting mode, with 64-bit moves

! Writes the operand cache back, turns the MMU off, sets CCR to r4 and returns. It must run in P2, uses no stack, and
! changes only r0 to r2.
.Lset_caches:
    mov.l   .Lmmucr, r1
    mov     #0, r2
    mov.l   r2, @r1
    mov.l   @(12, r1), r0
    tst     #1, r0
    bt      .Lwrite_ccr
! Clearing an entry's tag writes its line back if it is dirty.
    mov.l   .Lcache_tags, r1
    mov.l   .Lcache_size, r0
.Lnext_line:
    add     #-32, r0
    tst     r0, r0
    bf/s    .Lnext_line
    mov.l   r2, @(r0, r1)
    mov.l   .Lmmucr, r1
.Lwrite_ccr:
    mov.l   r4, @(12, r1)
! The caches are not ready for eight instructions.
    nop
    nop
    nop
    nop
    nop
    nop
    nop
    nop
    rts
    nop

! Puts back what _start saved, makes call number r5 if r4 points to an entry, and returns to where _start would.
    .global __dc_return_to_loader
__dc_return_to_loader:
    mov     r4, r6
    lds     r5, mach
    mov.l   .Lloader_state, r15
    lds.l   @r15+, fpscr
    mov.l   @r15+, r4
    mov.l   .Linvalidate_caches, r0
    or      r0, r4
    mov.l   .Lset_caches_uncached, r0
    jsr     @r0
    nop
    ldc.l   @r15+, vbr
    ldc.l   @r15+, gbr
! The loader's SR may change the bank, so the entry point waits in MACL, and the number in MACH.
    lds     r6, macl
    mov.l   @r15+, r14
    mov.l   @r15+, r13
    mov.l   @r15+, r12
    mov.l   @r15+, r11
    mov.l   @r15+, r10
    mov.l   @r15+, r9
    mov.l   @r15+, r8
    lds.l   @r15+, pr
    ldc.l   @r15+, sr
    mov.l   @r15, r15
    sts     macl, r0
    tst     r0, r0
    bt      .Lreturn
    jmp     @r0
    sts     mach, r4
.Lreturn:
    rts
    nop

    .global __dc_idle
__dc_idle:
    sleep
    or      r0, r0
    or      r0, r0
    or      r0, r0
    or      r0, r0
    or      r0, r0
    bra     __dc_idle
    nop

    .balign 4
.Lmmucr:                .long 0xff000010    ! CCR is 12 bytes on
.Lcache_tags:           .long 0xf4000000
.Lcache_size:           .long 0x4000
.Lloader_state:         .long __stack_top - 56
.Linvalidate_caches:    .long 0x00000808
.Lset_caches_uncached:  .long .Lset_caches + 0x20000000

! A TLB miss, which needs a program to have turned the MMU on.
    .org 0x400
    nop
    bra     .Lfault
    nop

    .org 0x600
    mov.l   .Linterrupt_stack, r0
    mov.l   .Lon_interrupt, r1
    bra     .Lsave
    nop

    .balign 4
.Linterrupt_stack:  .long __stack_bottom - {guard_size}
.Lon_interrupt:     .long {on_interrupt}
