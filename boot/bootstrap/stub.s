! Stands at 0x8C008300, where the boot ROM enters IP.BIN, on a disc without the licence block.
! It leaves the CPU as the licence screen does, so that the bootstraps start alike on every disc.
! The boot ROM enters through P2, which a write to CCR requires.

        mov.l   ccr, r1
        mov.l   caches_with_ram, r2
        mov.l   r2, @r1
        mov.l   cache_ram_top, r15
        mov.l   region_slots, r1        ! each slot branches to the next, and the last to bootstrap 1
        jmp     @r1
        nop

        .balign 4
ccr:             .long 0xFF00001C
caches_with_ram: .long 0x0000092B
cache_ram_top:   .long 0x7E001000
region_slots:    .long 0xAC00B700
