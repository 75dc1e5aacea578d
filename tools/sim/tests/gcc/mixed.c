/* Sorting, division, shifts and both precisions. peers.rs has the same in Rust. */
typedef unsigned long long u64;

enum { COUNT = 300 };
static int values[COUNT];

void enable_caches(void);

static void sort(int *first, int *last) {
    if (last - first < 2) return;
    int *middle = first;
    for (int *p = first; p != last; p++) {
        if (*p < last[-1] || p == last - 1) {
            int swapped = *p;
            *p = *middle;
            *middle++ = swapped;
        }
    }
    sort(first, middle - 1);
    sort(middle, last);
}

int main(void) {
    enable_caches();
    u64 state = 1;
    for (int i = 0; i < COUNT; i++) {
        state = state * 6364136223846793005ULL + 1442695040888963407ULL;
        values[i] = state >> 32;
    }
    sort(values, values + COUNT);
    unsigned sum = 0;
    union { float value; unsigned bits; } single = {0};
    union { double value; u64 bits; } twice = {0};
    for (int index = 1; index <= COUNT; index++) {
        int value = values[index - 1];
        unsigned magnitude = value < 0 ? -(unsigned)value : value;
        unsigned parts[] = {value / index, (unsigned)value % index, state / magnitude, value >> (index & 31)};
        for (int i = 0; i < 4; i++) sum = (sum << 5 | sum >> 27) ^ parts[i];
        single.value = single.value * 0.5f + (float)value / index;
        twice.value = twice.value * 0.75 + (double)value / index;
    }
    return sum ^ single.bits ^ twice.bits;
}
