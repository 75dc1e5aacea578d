! hold_registers(state, fpscr): loads every register from `state`, sets FPSCR, spins long enough to be interrupted many
! times, and stores them all back. The layout is interrupts.rs's Registers.

    .section .text.hold_registers, "ax"
    .balign 4
    .global hold_registers
hold_registers:
    .irp    r, r8, r9, r10, r11, r12, r13, r14
    mov.l   \r, @-r15
    .endr
    .irp    f, fr12, fr13, fr14, fr15
    fmov.s  \f, @-r15
    .endr
    sts.l   pr, @-r15
    stc.l   gbr, @-r15
    sts.l   fpscr, @-r15

    mov     r4, r0
    fschg
    .irp    d, dr0, dr2, dr4, dr6, dr8, dr10, dr12, dr14, xd0, xd2, xd4, xd6, xd8, xd10, xd12, xd14
    fmov    @r0+, \d
    .endr
    lds     r5, fpscr
    .irp    s, fpul, mach, macl, pr
    lds.l   @r0+, \s
    .endr
    ldc.l   @r0+, gbr
    .irp    r, r1, r2, r3, r4, r5, r6, r7, r8, r9, r10, r11, r12, r13, r14
    mov.l   @r0+, \r
    .endr
    add     #8, r0
    mov.l   r0, @-r15

! This also checks T: if a handler changed it, the count would not end at zero.
    mov     #4, r0
    shll16  r0
1:  dt      r0
    bf      1b

    mov.l   r0, @-r15
    mov.l   @(4, r15), r0
    mov.l   r1, @(4, r15)
    mov.l   @r15+, r1
    mov.l   r1, @-r0
    mov.l   @r15+, r1
    sts.l   fpscr, @-r0
    .irp    r, r14, r13, r12, r11, r10, r9, r8, r7, r6, r5, r4, r3, r2, r1
    mov.l   \r, @-r0
    .endr
    stc.l   gbr, @-r0
    .irp    s, pr, macl, mach, fpul
    sts.l   \s, @-r0
    .endr
    lds.l   @r15+, fpscr
    fschg
    .irp    d, xd14, xd12, xd10, xd8, xd6, xd4, xd2, xd0, dr14, dr12, dr10, dr8, dr6, dr4, dr2, dr0
    fmov    \d, @-r0
    .endr
    fschg

    ldc.l   @r15+, gbr
    lds.l   @r15+, pr
    .irp    f, fr15, fr14, fr13, fr12
    fmov.s  @r15+, \f
    .endr
    .irp    r, r14, r13, r12, r11, r10, r9, r8
    mov.l   @r15+, \r
    .endr
    rts
    nop
