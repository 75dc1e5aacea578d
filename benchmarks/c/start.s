! Enters main with the caches set as dc-boot sets them, and the FPU in double precision, as GCC's -m4 expects.
! Nothing clears BSS, as main.c needs no zeros there.
    .section .text.start, "ax"
    .global _start
_start:
    mov.l   .Lstack, r15
    sts     pr, r8
    mov.l   .Lstatus, r0
    ldc     r0, sr
    mov.l   .Lfpscr, r0
    lds     r0, fpscr
    mov.l   .Luncached, r0
    jsr     @r0
    nop
    mov.l   .Lmain, r0
    jmp     @r0
    lds     r8, pr

.Lset_caches:
    mov.l   .Lccr, r1
    mov.l   .Lcaches, r0
    mov.l   r0, @r1
    .rept   8
    nop
    .endr
    rts
    nop

    .balign 4
.Lstack:    .long 0x8D000000
.Lstatus:   .long 0x400000F0
.Lfpscr:    .long 0x000C0000
.Luncached: .long .Lset_caches + 0x20000000
.Lmain:     .long main
.Lccr:      .long 0xFF00001C
.Lcaches:   .long 0x0000090D
