! 32-bit division: r0 = r4 / r5. Only r0 to r5, T, M and Q change, and the code generator relies on that.

    .section .text.__sh4_divide, "ax"
    .global __sh4_sdiv
    .global __sh4_udiv

__sh4_sdiv:
    mov     r4, r2
    cmp/pz  r4
    bt/s    1f
    xor     r5, r2          ! r2 has the quotient's sign
    neg     r4, r4
1:  cmp/pz  r5
    bt/s    2f
    cmp/pz  r2
    neg     r5, r5
2:  bt      __sh4_udiv
    sts     pr, r3
    bsr     __sh4_udiv
    nop
    lds     r3, pr
    rts
    neg     r0, r0
    .size __sh4_sdiv, . - __sh4_sdiv

! Each step moves a bit of the dividend from r0 into the remainder, r1, and a bit of the quotient into r0.
__sh4_udiv:
    mov     r4, r1
    shlr16  r1
    mov     r4, r0
    cmp/hi  r1, r5          ! Most quotients fit in 16 bits, and need only the last 16 steps.
    shll16  r0
    bt/s    1f
    div0u
    mov     r4, r0
    mov     #0, r1
    .rept 16
    rotcl   r0
    div1    r5, r1
    .endr
1:  .rept 16
    rotcl   r0
    div1    r5, r1
    .endr
    rts
    rotcl   r0
    .size __sh4_udiv, . - __sh4_udiv
