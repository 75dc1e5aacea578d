! Enters C's main with BSS clear and the FPU in double precision, as GCC's -m4 expects.
        .text
        .global _start
_start:
        mov.l   .Lstack, r15
        sts.l   pr, @-r15
        mov.l   .Lstatus, r0
        ldc     r0, sr
        mov.l   .Lfpscr, r0
        lds     r0, fpscr
        mov.l   .Lbss, r1
        mov.l   .Lend, r2
        mov     #0, r0
1:      mov.b   r0, @r1
        cmp/hi  r1, r2
        bt/s    1b
        add     #1, r1
        mov.l   .Lmain, r1
        jsr     @r1
        nop
        lds.l   @r15+, pr
        rts
        nop

        .global enable_caches
enable_caches:
        sts.l   pr, @-r15
        mov.l   .Luncached, r0
        jsr     @r0
        nop
        lds.l   @r15+, pr
        rts
        nop
2:      mov.l   .Lccr, r1
        mov.w   .Lcaches, r0
        mov.l   r0, @r1
        .rept   8
        nop
        .endr
        rts
        nop

.Lcaches:   .word 0x090D
        .balign 4
.Lstack:    .long 0x8D000000
.Lstatus:   .long 0x400000F0
.Lfpscr:    .long 0x000C0000
.Lbss:      .long __bss_start
.Lend:      .long _end
.Lmain:     .long main
.Luncached: .long 2b + 0x20000000
.Lccr:      .long 0xFF00001C
