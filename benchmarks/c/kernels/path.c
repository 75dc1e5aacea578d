#include "kernel.h"

enum { SIDE = 40, TILES = SIDE * SIDE, WALL = 0, OPEN = 512 };

struct entry {
    uint16_t estimate, tile;
};

struct heap {
    int len;
    struct entry entries[OPEN];
};

struct state {
    size_t start, goal;
    struct heap open;
    uint16_t costs[TILES], came_from[TILES];
    uint8_t tolls[TILES];
};
const size_t state_size = sizeof(struct state);

static void push(struct heap *heap, struct entry entry) {
    size_t hole = heap->len++;
    while (hole > 0) {
        size_t parent = (hole - 1) / 2;
        if (heap->entries[parent].estimate <= entry.estimate) break;
        heap->entries[hole] = heap->entries[parent];
        hole = parent;
    }
    heap->entries[hole] = entry;
}

static struct entry pop(struct heap *heap) {
    size_t len = --heap->len;
    struct entry first = heap->entries[0], last = heap->entries[len];
    size_t hole = 0;
    for (;;) {
        size_t child = 2 * hole + 1;
        if (child >= len) break;
        if (child + 1 < len && heap->entries[child + 1].estimate < heap->entries[child].estimate) child++;
        if (last.estimate <= heap->entries[child].estimate) break;
        heap->entries[hole] = heap->entries[child];
        hole = child;
    }
    heap->entries[hole] = last;
    return first;
}

static inline size_t difference(size_t a, size_t b) {
    return a > b ? a - b : b - a;
}

static uint16_t distance(size_t from, size_t to) {
    return difference(from % SIDE, to % SIDE) + difference(from / SIDE, to / SIDE);
}

void set_up(struct state *s, uint32_t *random) {
    for (size_t y = 1; y < SIDE - 1; y++)
        for (size_t x = 1; x < SIDE - 1; x++) s->tolls[y * SIDE + x] = random_below(random, 6);
    s->start = 3 * SIDE + 3;
    s->goal = TILES - 3 * SIDE - 4;
    s->tolls[s->goal] = 1;
}

void run(struct state *restrict s) {
    static const int steps[4] = {-SIDE, -1, 1, SIDE};
    memset(s->costs, 0xFF, sizeof s->costs);
    s->costs[s->start] = 0;
    push(&s->open, (struct entry){0, s->start});
    while (s->open.len > 0) {
        size_t tile = pop(&s->open).tile;
        if (tile == s->goal) break;
        for (int i = 0; i < 4; i++) {
            size_t next = tile + steps[i];
            uint8_t toll = s->tolls[next];
            uint16_t cost = s->costs[tile] + toll;
            if (toll != WALL && cost < s->costs[next]) {
                s->costs[next] = cost;
                s->came_from[next] = tile;
                push(&s->open, (struct entry){cost + distance(next, s->goal), next});
            }
        }
    }
}

uint32_t checksum(const struct state *s) {
    uint32_t sum = 1;
    for (size_t i = 0; i < TILES; i++) sum = fold(sum, s->costs[i]);
    for (size_t i = 0; i < TILES; i++) sum = fold(sum, s->came_from[i]);
    return sum;
}
