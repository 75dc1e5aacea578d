#include "kernel.h"

enum { ITEMS = 1024, SHORT_RUN = 12 };

struct item {
    uint32_t depth, mesh;
};

struct state {
    size_t count;
    struct item items[ITEMS];
};
const size_t state_size = sizeof(struct state);

static inline void swap(struct item *a, struct item *b) {
    struct item held = *a;
    *a = *b;
    *b = held;
}

static void insertion_sort(struct item *items, size_t count) {
    for (size_t next = 1; next < count; next++) {
        struct item item = items[next];
        size_t hole = next;
        while (hole > 0 && items[hole - 1].depth > item.depth) {
            items[hole] = items[hole - 1];
            hole--;
        }
        items[hole] = item;
    }
}

static size_t partition(struct item *items, size_t count) {
    size_t last = count - 1;
    swap(&items[last / 2], &items[last]);
    uint32_t pivot = items[last].depth;
    size_t split = 0;
    for (size_t i = 0; i < last; i++)
        if (items[i].depth < pivot) swap(&items[i], &items[split++]);
    swap(&items[split], &items[last]);
    return split;
}

static void quicksort(struct item *items, size_t count) {
    while (count > SHORT_RUN) {
        size_t split = partition(items, count);
        quicksort(items, split);
        items += split + 1;
        count -= split + 1;
    }
    insertion_sort(items, count);
}

void set_up(struct state *s, uint32_t *random) {
    s->count = ITEMS;
    for (size_t i = 0; i < ITEMS; i++) s->items[i] = (struct item){random_word(random), i};
}

void run(struct state *restrict s) {
    quicksort(s->items, s->count);
}

uint32_t checksum(const struct state *s) {
    uint32_t sum = 1;
    for (size_t i = 0; i < ITEMS; i++) sum = fold(sum, s->items[i].depth ^ s->items[i].mesh);
    return sum;
}
