! enter_again(state): plays the part of a loader. The layout is lib.rs's EntryState.

    .section .text.enter_again, "ax"
    .balign 4
    .global enter_again
enter_again:
    stc     sr, r0
    or      #0xf0, r0
    ldc     r0, sr
    mov.l   @r4+, r1
    lds.l   @r4+, fpscr
    mov.l   @r4+, r9
    mov.l   @r4+, r10
    mov.l   @r4+, r11
    mov.l   .Lenter_in_p2, r0
    jmp     @r0
    nop
.Lenter_uncached:
    mov.l   .Lenter_ccr, r0
    mov.l   r1, @r0
    .rept   8
    nop
    .endr
    mov.l   .Lenter_vbr, r0
    ldc     r0, vbr
    mov     r9, r15
    mov     #8, r8
    mov     #14, r14
    ldc     r11, sr
    jsr     @r10
    nop

    mov.l   .Lenter_results_end, r0
    mov.l   .Lenter_ccr, r1
    mov.l   @r1, r1
    mov.l   r1, @-r0
    mov.l   r14, @-r0
    mov.l   r8, @-r0
    mov.l   r15, @-r0
    stc.l   vbr, @-r0
    sts.l   fpscr, @-r0
    clrt
    stc.l   sr, @-r0
! The loader goes away, so that the last start has the serial port.
    mov.l   .Lenter_magic, r0
    mov.l   r8, @r0
    jmp     @r10
    nop

    .balign 4
.Lenter_in_p2:          .long .Lenter_uncached + 0x20000000
.Lenter_ccr:            .long 0xff00001c
.Lenter_vbr:            .long {vbr}
.Lenter_results_end:    .long {after_return} + 28
.Lenter_magic:          .long 0x8c004004
