! Macros and a correct start-up for the test programs. The macros may overwrite r0 and r1.
        .equ    DATA, 0x8C100000
        .equ    UNCACHED, 0x20000000
        .equ    CCR, 0xFF00001C
        .equ    QACR0, 0xFF000038
        .equ    QACR1, 0xFF00003C
        .equ    EXPEVT, 0xFF000024
        .equ    INTEVT, 0xFF000028
        .equ    IPRA, 0xFFD00004
        .equ    IPRC, 0xFFD0000C
        .equ    TSTR, 0xFFD80004
        .equ    TCOR0, 0xFFD80008
        .equ    TCNT0, 0xFFD8000C
        .equ    TCR0, 0xFFD80010
        .equ    SCIF, 0xFFE80000
        .equ    DMAC, 0xFFA00000
        .equ    UBC, 0xFF200000

        .macro  set register, value
        mov.l   .Lvalue\@, \register
        bra     .Lafter\@
        nop
        .balign 4
.Lvalue\@: .long \value
.Lafter\@:
        .endm

        .macro  poke size, address, value
        set     r1, \address
        set     r0, \value
        mov.\size r0, @r1
        .endm

        .macro  peek size, address, register=r0
        set     r1, \address
        mov.\size @r1, \register
        .endm

        .macro  goto target
        set     r1, \target
        jmp     @r1
        nop
        .endm

        .macro  exit
        set     r1, loader
        mov.l   @r1, r1
        jmp     @r1
        nop
        .endm

        .macro  caches value
        goto    .Luncached\@ + UNCACHED
.Luncached\@: poke l, CCR, \value
        .rept   8
        nop
        .endr
        goto    .Lcached\@
.Lcached\@:
        .endm

        .macro  status value
        set     r0, \value
        ldc     r0, sr
        .endm

        .macro  fpu value
        set     r0, \value
        lds     r0, fpscr
        .endm

! The handlers are the labels `exception` and `interrupt`.
        .macro  vectors
        set     r0, .Lbase\@ - 0x100
        ldc     r0, vbr
        goto    .Lend\@
        .balign 4
.Lbase\@: goto  exception
        .org    .Lbase\@ + 0x500
        goto    interrupt
.Lend\@:
        .endm

! Makes timer 0 interrupt after 16 cycles for each tick, and unmasks interrupts.
        .macro  timer ticks
        poke    w, IPRA, 0x1000
        poke    l, TCOR0, \ticks - 1
        poke    l, TCNT0, \ticks - 1
        poke    w, TCR0, 0x20
        poke    b, TSTR, 1
        status  0x40000000
        .endm

        .macro  acknowledge
        poke    w, TCR0, 0x20
        .endm

! Copies 32-byte units with channel 1, and waits.
        .macro  dma from, to, units=1
        poke    l, DMAC + 0x40, 0x8201
        poke    l, DMAC + 0x10, \from
        poke    l, DMAC + 0x14, \to
        poke    l, DMAC + 0x18, \units
        poke    l, DMAC + 0x1C, 0x5441
.Lwait\@: mov.l @r1, r0
        tst     #2, r0
        bt      .Lwait\@
        .endm

        .macro  clear_line address
        set     r1, \address + 32
        mov     #0, r0
        .rept   8
        mov.l   r0, @-r1
        .endr
        .endm

        mova    loader, r0
        sts     pr, r1
        bra     1f
        mov.l   r1, @r0
        .balign 4
loader: .long   0
        .balign 32
1:      set     r15, 0x8D000000
        caches  0x90D
        status  0x400000F0
        fpu     0x40000
