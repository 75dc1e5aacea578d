/* qemu-sh4 refuses the console's addresses. It also retranslates code whenever data on the same page is written. */
ENTRY(_start)

MEMORY
{
    RAM : ORIGIN = 0x00400000, LENGTH = 512M
}

SECTIONS
{
    .text :
    {
        KEEP(*(.text.start))
        *(.text .text.*)
    } > RAM

    .rodata : ALIGN(4096)
    {
        __tests_start = .;
        KEEP(*(.tests))
        __tests_end = .;
        *(.rodata .rodata.*)
    } > RAM

    .data : ALIGN(4096)
    {
        *(.data .data.*)
    } > RAM

    .bss (NOLOAD) : ALIGN(4096)
    {
        *(.bss .bss.*)
    } > RAM
}
