! The two ends of an atomic operation. A program that runs in user mode replaces them.

    .section .text.__sh4_atomic, "ax"
    .global __sh4_atomic_begin
    .global __sh4_atomic_end

__sh4_atomic_begin:
    stc     sr, r1
    mov     r1, r0
    or      #0xF0, r0
    ldc     r0, sr
    rts
    mov     r1, r0
    .size __sh4_atomic_begin, . - __sh4_atomic_begin

__sh4_atomic_end:
    ldc     r4, sr
    rts
    nop
    .size __sh4_atomic_end, . - __sh4_atomic_end
