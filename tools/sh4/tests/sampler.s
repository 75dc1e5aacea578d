# Most of the syntax, for comparison with GNU as.
        .equ    SIZE, 3 * 4             ! a comment; not a separator
        .set    counter, 0
late_sum = later - start + SIZE
start:  MOV.L   pointer, R1 ; mov.w half, r2
        mova    table, r0
        mov.l   @(SIZE, SP), r3         /* a comment
                                           of two lines */
        mov     #0xFF, r4
        and     #-2, r0
        mov     #'a', r5
        mov     #later - start, r6
1:      dt      r1
        bf.s    1b
        add     #-1, r2
        bt      1f
        bsr     "quoted name"
        nop
1: 2:   bra     2b
        fmov.s  @r4+, fr1
later:  fmov    xd2, dr4
        fmov    @(r0, r1), xd14
        fadd    dr2, dr4
        fcnvds  dr2, fpul
        ldc.l   @r15+, R3_BANK
        tst.b   #1, @(R0, GBR)
        .balign 16
"quoted name":
_ZN4core3fmt$LT$.x:
        rts
        nop
half:   .word   0x1234, -1
        .align  2
pointer: .long  _ZN4core3fmt$LT$.x + 2, late_sum, . - start, .
table:  .rept   3
        .set    counter, counter + 1
        .if     counter == 1
        .byte   010
        .elseif counter < 3
        .byte   0b101
        .else
        .byte   counter, ';', '\n'
        .endif
        .endr
        .ifdef  SIZE
        .ascii  "a!b;c\"\\\101\x42 ", "é"
        .endif
        .ifndef SIZE
        not even assembly
        .endif
        .asciz  "end"
        .p2align 3, 0xAA
        .space  3, 7
        .balign 4
        .fill   3, 2, 0xBEEF
        .4byte  start
        .balign 4
        .float  1.5, -0.1
        .macro  push first, second=r9
again\@: mov.l  \first, @-r15
        mov.l   \second, @-r15
        .endm
        push    r8
        push    r10, r11
        .irp    number, 1, 2
        ldc     r0, r\number\()_bank
        .endr
        .org    0x100, 0x55
        .org    . + 4
        .long   1
