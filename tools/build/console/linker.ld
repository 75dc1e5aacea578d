/* Loaders own the first 64 KiB of RAM. The program follows, then the heap; the stacks are at the top. */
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

/* Below the stack, in whole pages: its guard, the interrupt stack and that one's guard. */
__stack_top = __ram_end;
__stack_bottom = (__stack_top - __stack_size) & 0xFFFFF000;
__heap_start = __bss_end;
__heap_end = __stack_bottom - 24K;

ASSERT(__heap_start <= __heap_end, "the program leaves no room for its stack");
