! memcpy, memmove and memset: r4 is the target, r5 the source or the byte, r6 the length.

    .section .text.memcpy, "ax"
    .global memcpy

! Copies upwards and reads before it writes, so memmove can use it when the target is below the source.
memcpy:
    mov     r4, r7
    mov     #8, r0
    cmp/hs  r0, r6
    bf/s    .Lcopy_bytes
    mov     r4, r0
    xor     r5, r0
    tst     #3, r0
    bf      .Lcopy_bytes
.Lcopy_until_aligned:
    mov     r4, r0
    tst     #3, r0
    bt      .Lcopy_aligned
    mov.b   @r5+, r1
    add     #-1, r6
    mov.b   r1, @r4
    bra     .Lcopy_until_aligned
    add     #1, r4
.Lcopy_aligned:
    mov     r6, r3
    shlr2   r3
    shlr2   r3
    tst     r3, r3
    bt      2f
1:  mov.l   @r5+, r0
    mov.l   @r5+, r1
    mov.l   @r5+, r2
    mov.l   r0, @r4
    mov.l   @r5+, r0
    dt      r3
    mov.l   r1, @(4, r4)
    mov.l   r2, @(8, r4)
    mov.l   r0, @(12, r4)
    bf/s    1b
    add     #16, r4
2:  mov     r6, r0
    and     #12, r0
    tst     r0, r0
    bt/s    4f
    shlr2   r0
3:  mov.l   @r5+, r1
    dt      r0
    mov.l   r1, @r4
    bf/s    3b
    add     #4, r4
4:  mov     #3, r0
    and     r0, r6
.Lcopy_bytes:
    tst     r6, r6
    bt      2f
1:  mov.b   @r5+, r1
    dt      r6
    mov.b   r1, @r4
    bf/s    1b
    add     #1, r4
2:  rts
    mov     r7, r0
    .size memcpy, . - memcpy

    .section .text.memmove, "ax"
    .global memmove

memmove:
    mov     r4, r0
    sub     r5, r0
    cmp/hs  r6, r0          ! Unless the target starts inside the source, upwards is safe.
    bf/s    1f
    mov     r4, r0
    mov.l   .Lmemcpy, r1
    jmp     @r1
    nop
1:  or      r5, r0
    or      r6, r0
    add     r6, r4
    tst     #3, r0
    bf/s    3f
    mov     r6, r0
2:  add     #-4, r0
    mov.l   @(r0, r5), r1
    tst     r0, r0
    bf/s    2b
    mov.l   r1, @-r4
    rts
    mov     r4, r0
3:  dt      r0
    mov.b   @(r0, r5), r1
    bf/s    3b
    mov.b   r1, @-r4
    rts
    mov     r4, r0
    .balign 4
.Lmemcpy:
    .long   memcpy
    .size memmove, . - memmove

    .section .text.memset, "ax"
    .global memset

! Fills downwards from the end, since only that direction has a store that steps.
memset:
    mov     #8, r0
    cmp/hs  r0, r6
    bf/s    .Lfill_bytes
    add     r6, r4
.Lfill_until_aligned:
    mov     r4, r0
    tst     #3, r0
    bt      .Lfill_aligned
    mov.b   r5, @-r4
    bra     .Lfill_until_aligned
    add     #-1, r6
.Lfill_aligned:
    extu.b  r5, r5
    swap.b  r5, r1
    or      r1, r5
    swap.w  r5, r1
    or      r1, r5
    mov     r6, r3
    shlr2   r3
    shlr    r3
    bf/s    1f
    tst     r3, r3
    mov.l   r5, @-r4
1:  bt      3f
2:  mov.l   r5, @-r4
    dt      r3
    bf/s    2b
    mov.l   r5, @-r4
3:  mov     #3, r0
    and     r0, r6
.Lfill_bytes:
    tst     r6, r6
    bt      2f
1:  dt      r6
    bf/s    1b
    mov.b   r5, @-r4
2:  rts
    mov     r4, r0
    .size memset, . - memset
