! Bootstrap 2, at 0x8C00E000: switches the caches off and calls the program.
! Bootstrap 1 enters through P2, which a write to CCR requires.

        mov.l   stack_and_vectors, r15  ! the stack leaves cache RAM before that RAM vanishes
        ldc     r15, vbr

        mov.l   ccr, r1                 ! the cache was write-through, so no line is dirty
        mov.l   off_and_empty, r2
        mov.l   r2, @r1

        ! At least eight instructions must run between that write and a jump out of P2.
        mov.l   resting_fpscr, r1
        lds     r1, fpscr
        mov.l   program, r0
        mov     #0, r4
        mov     #0, r5
        mov     #0, r6
        mov     #0, r7
        mov     #0, r14
        jsr     @r0
        nop

returned:
        bra     returned
        nop

        .balign 4
stack_and_vectors: .long 0x8C00F400
ccr:               .long 0xFF00001C
off_and_empty:     .long 0x00000808
resting_fpscr:     .long 0x00040000
program:           .long 0x8C010000
