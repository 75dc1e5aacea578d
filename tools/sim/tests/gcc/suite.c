/* Runs one group of an outside suite of assembly tests, which calls back to report. Each failure is
   a line on the serial port, and the exit code is the number of cases. The suite's symbols have a
   leading underscore. */
void GROUP(void);
void _install_interrupt_handler(void);
extern unsigned _interrupt_count, _interrupt_pc;

static int cases;

static void put(char character) {
    while (*(volatile short *)0xFFE8001C >> 8) {}
    *(volatile char *)0xFFE8000C = character;
}

void _test_print_failure(const char *group, int number) {
    while (*group) put(*group++);
    put(' ');
    put('0' + number / 10);
    put('0' + number % 10);
    put('\n');
}

void _test_print_float_error(void) {}
void _printf(void) {}

void _test_print_result(const char *group, int failed, int total) {
    cases += total;
}

int _assert_exception_caught(const char *group, int number, unsigned pc) {
    if (_interrupt_count == 1 && _interrupt_pc == pc) return 0;
    _test_print_failure(group, number);
    return 1;
}

int _assert_tlb_exception_caught(const char *group, int number, unsigned pc, unsigned address) {
    unsigned pteh = *(volatile unsigned *)0xFF000000, tea = *(volatile unsigned *)0xFF00000C;
    int is_right = tea == address && (pteh ^ tea) >> 10 == 0;
    return _assert_exception_caught(group, number, is_right ? pc : 0);
}

int main(void) {
    *(volatile char *)0xFFE80004 = 0;
    *(volatile short *)0xFFE80008 = 0x20;
    _install_interrupt_handler();
    /* The suite expects single precision. */
    __asm__ volatile("lds %0, fpscr" : : "r"(0x40000));
    GROUP();
    return cases;
}
