ENTRY(_start)

SECTIONS
{
    .text 0x8C010000 : { *(.text.start) *(.text .text.*) }
    .rodata : { *(.rodata .rodata.*) }
    .data : { *(.data .data.*) }
    .got : { *(.got.plt) *(.got) }
    .bss : { *(.bss .bss.*) }
}
