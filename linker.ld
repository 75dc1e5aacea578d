/* Loaders own the first 64 KiB of RAM. The program follows, then the heap; the stack is at the top. */
ENTRY(_start)

MEMORY
{
    RAM : ORIGIN = 0x8C010000, LENGTH = 16M - 64K
}

PROVIDE(__ram_end = ORIGIN(RAM) + LENGTH(RAM));
PROVIDE(__stack_size = 128K);

SECTIONS
{
    .text :
    {
        __text_start = .;
        KEEP(*(.text.start))
        *(.text .text.*)
        __text_end = .;
    } > RAM

    .rodata : ALIGN(32)
    {
        *(.rodata .rodata.*)
    } > RAM

    .data : ALIGN(32)
    {
        *(.data .data.*)
    } > RAM

    .bss (NOLOAD) : ALIGN(32)
    {
        __bss_start = .;
        *(.bss .bss.*)
        . = ALIGN(32);
        __bss_end = .;
    } > RAM
}

__stack_top = __ram_end;
__stack_bottom = __stack_top - __stack_size;
__heap_start = __bss_end;
__heap_end = __stack_bottom;

ASSERT(__heap_start <= __heap_end, "the program leaves no room for its stack");
