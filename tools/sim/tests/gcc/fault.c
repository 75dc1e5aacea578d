/* Misses the cache for a while, then makes a misaligned load three calls deep. */
static volatile char (*const table)[32] = (void *)0x8C200000;

void enable_caches(void);

__attribute__((noipa)) void sweep(void) {
    for (int i = 0; i < 8192; i++) table[i][0] = 1;
}

static inline __attribute__((always_inline)) int peek(volatile int *address) {
    return *address;
}

__attribute__((noipa)) int inner(int address) {
    return peek((int *)address) + 1;
}

__attribute__((noipa)) int outer(int address) {
    return inner(address) + address;
}

int main(void) {
    enable_caches();
    sweep();
    return outer(0x8C100002) + 1;
}
