! The first and last instructions of a program.
!
! Loaders differ in everything: P1 or P2, either register bank, SR.BL, the FPU's mode, caches on or off, and a stack that
! may be in cache RAM. So nothing here touches memory until it has its own stack and its own cache settings.

    .section .text.start, "ax"
    .balign 4
    .global _start
_start:
    stc     sr, r5
    mov     r5, r0
    or      #0xf0, r0
    ldc     r0, sr
    sts     pr, r7
    mov     r15, r3
    mov.l   .Lstack_top, r15
    mov.l   .Lccr, r1
    mov.l   @r1, r6
    mov.l   .Lcache_settings, r4
    mov.l   .Lcached_address, r0
    lds     r0, pr
    mov.l   .Lset_caches_in_p2, r0
    jmp     @r0
    nop

! Keep the loader's state at the top of the stack, for __dc_return_to_loader.
.Lcached:
    mov.l   r3, @-r15
    mov.l   r5, @-r15
    mov.l   r7, @-r15
    mov.l   r8, @-r15
    mov.l   r9, @-r15
    mov.l   r10, @-r15
    mov.l   r11, @-r15
    mov.l   r12, @-r15
    mov.l   r13, @-r15
    mov.l   r14, @-r15
    stc.l   gbr, @-r15
    stc.l   vbr, @-r15
    mov.l   r6, @-r15
    mov.l   .Lvector_base, r0
    ldc     r0, vbr
    mov.l   .Lstart_sr, r0
    ldc     r0, sr
    sts.l   fpscr, @-r15

    mov.l   .Lbss_start, r1
    mov.l   .Lbss_end, r2
    mov     #0, r0
.Lclear_bss:
    mov.l   r0, @-r2
    cmp/hi  r1, r2
    bt      .Lclear_bss

! XMTRX starts as the identity.
    mov.l   .Lback_bank_fpscr, r0
    lds     r0, fpscr
    fldi1   fr0
    fldi0   fr1
    fldi0   fr2
    fldi0   fr3
    fldi0   fr4
    fldi1   fr5
    fldi0   fr6
    fldi0   fr7
    fldi0   fr8
    fldi0   fr9
    fldi1   fr10
    fldi0   fr11
    fldi0   fr12
    fldi0   fr13
    fldi0   fr14
    fldi1   fr15
    frchg

! A fault report prints every register, so none keeps what the loader left.
    mov     #0, r3
    mov     #0, r4
    mov     #0, r5
    mov     #0, r6
    mov     #0, r7
    mov     #0, r8
    mov     #0, r9
    mov     #0, r10
    mov     #0, r11
    mov     #0, r12
    mov     #0, r13
    mov     #0, r14

! A return address of zero ends backtraces.
    mov     #0, r0
    lds     r0, pr
    mov.l   .Lrust_start, r0
    jmp     @r0
    nop

    .balign 4
.Lstack_top:        .long __stack_top
.Lccr:              .long 0xff00001c
.Lcache_settings:   .long 0x0000090d    ! both caches emptied and on, copy-back
.Lcached_address:   .long .Lcached
.Lset_caches_in_p2: .long .Lset_caches + 0x20000000
.Lvector_base:      .long _start
.Lstart_sr:         .long 0x400000f0    ! bank 0, faults allowed, FPU on, interrupts masked
.Lbss_start:        .long __bss_start
.Lbss_end:          .long __bss_end
.Lback_bank_fpscr:  .long 0x00240000    ! the resting mode, with the banks exchanged
.Lrust_start:       .long {start}
