! memcpy, memmove and memset: r4 is the target, r5 the source or the byte, r6 the length.
!
! Long runs claim each cache line of the target with movca.l, which spares reading what is about to be overwritten.
! The store queues are left to the drivers: they bypass the cache, and a frame may be half way through one.

    .section .text.memcpy, "ax"
    .global memcpy

! Copies upwards and reads before it writes, so memmove can use it when the target is below the source.
memcpy:
    mov     #8, r0
    mov     r4, r1
    cmp/hs  r0, r6
    xor     r5, r1
    bf/s    .Lcopy_bytes
    mov     r4, r7
    mov     #3, r2
    tst     r2, r1
    bf/s    .Lcopy_bytes
    tst     r2, r4
    bt      .Lcopy_aligned
1:  mov.b   @r5+, r1
    add     #1, r4
    tst     r2, r4
    add     #-1, r6
    mov     #-1, r0
    bf/s    1b
    mov.b   r1, @(r0, r4)
.Lcopy_aligned:
    mov     #127, r0
    cmp/hi  r0, r6
    bt      .Lcopy_long
.Lcopy_words:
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
    tst     #12, r0
    bt/s    4f
    and     #12, r0
    shlr2   r0
3:  mov.l   @r5+, r1
    dt      r0
    mov.l   r1, @r4
    bf/s    3b
    add     #4, r4
4:  mov     #3, r0
    and     r0, r6

! Each byte is stored while the next is on its way. r0 leads from the source, two bytes on, to the target.
.Lcopy_bytes:
    tst     r6, r6
    mov     r4, r0
    bt/s    3f
    sub     r5, r0
    mov.b   @r5+, r1
    add     #-2, r0
    dt      r6
    bt      2f
1:  mov.b   @r5+, r2
    dt      r6
    bt/s    4f
    mov.b   r1, @(r0, r5)
    mov.b   @r5+, r1
    dt      r6
    bf/s    1b
    mov.b   r2, @(r0, r5)
2:  add     #1, r0
    mov.b   r1, @(r0, r5)
3:  rts
    mov     r7, r0
4:  add     #1, r0
    mov.b   r2, @(r0, r5)
    rts
    mov     r7, r0

.Lcopy_long:
    mov     r5, r0
    sub     r4, r0
    mov     #32, r1
    cmp/hs  r1, r0          ! A line that is claimed must hold none of the source.
    bf/s    .Lcopy_words
    mov     #31, r2
1:  tst     r2, r4
    bt/s    2f
    add     #-64, r6
    mov.l   @r5+, r1
    add     #60, r6
    mov.l   r1, @r4
    bra     1b
    add     #4, r4
! Stops a line early, so that nothing past the source is fetched: a device may be writing there.
2:  mov     r5, r3
    mov.l   @r5+, r0
    add     #60, r3
    mov.l   @r5+, r1
    add     #-32, r6
    mov.l   @r5+, r2
    cmp/pz  r6
    movca.l r0, @r4
    pref    @r3
    mov.l   @r5+, r3
    mov.l   r1, @(4, r4)
    mov.l   @r5+, r0
    mov.l   r2, @(8, r4)
    mov.l   @r5+, r1
    mov.l   r3, @(12, r4)
    mov.l   @r5+, r2
    mov.l   r0, @(16, r4)
    mov.l   @r5+, r3
    mov.l   r1, @(20, r4)
    mov.l   r2, @(24, r4)
    mov.l   r3, @(28, r4)
    bt/s    2b
    add     #32, r4
    bra     .Lcopy_words
    add     #64, r6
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
    mov     #95, r0
    cmp/hi  r0, r6
    bt/s    .Lfill_long
    or      r1, r5
.Lfill_words:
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

.Lfill_long:
    mov     #31, r2
1:  tst     r2, r4
    bt/s    2f
    add     #-32, r6
    add     #28, r6
    bra     1b
    mov.l   r5, @-r4
2:  mov     r5, r0
3:  add     #-32, r4
    movca.l r0, @r4
    add     #-32, r6
    cmp/pz  r6
    mov.l   r0, @(4, r4)
    mov.l   r0, @(8, r4)
    mov.l   r0, @(12, r4)
    mov.l   r0, @(16, r4)
    mov.l   r0, @(20, r4)
    mov.l   r0, @(24, r4)
    bt/s    3b
    mov.l   r0, @(28, r4)
    bra     .Lfill_words
    add     #32, r6
    .size memset, . - memset
