! Bootstrap 1, at 0x8C00B800: sets the bus timings and quietens the interrupt controller.
! It runs through P2 and uses no stack, because r15 points into cache RAM.

        mov.l   after_logo, r1
        jmp     @r1
        nop

        .balign 4
after_logo: .long set_up

        .balign 32
        .space  8192                    ! the licence screen looks for its logo here

set_up:
        mov.l   masked_sr, r1           ! first, since it may switch the register bank
        ldc     r1, sr

        mov.l   icr, r1                 ! ICR, IPRA, IPRB and IPRC: 16 bits each, four bytes apart
        mov     #0, r0
        mov.w   r0, @r1
        mov.w   r0, @(4, r1)
        mov.w   r0, @(8, r1)
        mov.w   r0, @(12, r1)

        mova    writes, r0
next_write:
        mov.l   @r0+, r1
        tst     r1, r1
        bt      done
        mov.l   @r0+, r2
        bra     next_write
        mov.l   r2, @r1

done:
        mov.l   bootstrap2, r1
        jmp     @r1
        nop

        .balign 4
masked_sr:  .long 0x400000F0            ! privileged, bank 0, exceptions allowed, interrupts masked
icr:        .long 0xFFD00000
bootstrap2: .long 0xAC00E000

writes:                                 ! register, value
        .long 0xA05F7490, 0x00000222    ! drive: PIO read timing
        .long 0xA05F7494, 0x00000222    ! drive: PIO write timing
        .long 0xA05F74A0, 0x00002001    ! drive: DMA read timing
        .long 0xA05F74A4, 0x00002001    ! drive: DMA write timing
        .long 0xA05F7890, 0x0000001B    ! G2 bus: time-out for DS#
        .long 0xA05F7894, 0x00000271    ! G2 bus: time-out for TR#
        .long 0xFFA0002C, 0x000012C0    ! CHCR2: the DMA channel that feeds the tile accelerator
        .long 0xFF000038, 0x00000000    ! QACR0
        .long 0xFF00003C, 0x00000000    ! QACR1
        .long 0xFF000024, 0x00000020    ! EXPEVT: as after a manual reset
        .long 0
