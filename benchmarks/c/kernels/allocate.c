#include "kernel.h"

enum { OWNERS = 128, REQUESTS = 1500, MEMORY = 1 << 20 };

struct range {
    int32_t start, size;
};

struct gaps {
    int len;
    struct range ranges[OWNERS + 1];
};

struct request {
    uint16_t owner, size;
};

struct state {
    int count;
    struct gaps gaps;
    struct range held[OWNERS];
    struct request requests[REQUESTS];
};
const size_t state_size = sizeof(struct state);

static void remove_gap(struct gaps *gaps, int index) {
    memmove(&gaps->ranges[index], &gaps->ranges[index + 1], (gaps->len - index - 1) * sizeof(struct range));
    gaps->len--;
}

static void insert_gap(struct gaps *gaps, int index, struct range range) {
    memmove(&gaps->ranges[index + 1], &gaps->ranges[index], (gaps->len - index) * sizeof(struct range));
    gaps->ranges[index] = range;
    gaps->len++;
}

static void take(struct gaps *gaps, int32_t size, struct range *taken) {
    for (int index = 0; index < gaps->len; index++) {
        struct range *gap = &gaps->ranges[index];
        if (gap->size >= size) {
            *taken = (struct range){gap->start, size};
            gap->start += size;
            gap->size -= size;
            if (gap->size <= 0) remove_gap(gaps, index);
            return;
        }
    }
}

static void give_back(struct gaps *gaps, struct range range) {
    int index = 0;
    while (index < gaps->len && gaps->ranges[index].start < range.start) index++;
    if (index < gaps->len && gaps->ranges[index].start == range.start + range.size) {
        range.size += gaps->ranges[index].size;
        remove_gap(gaps, index);
    }
    if (index > 0 && gaps->ranges[index - 1].start + gaps->ranges[index - 1].size == range.start)
        gaps->ranges[index - 1].size += range.size;
    else
        insert_gap(gaps, index, range);
}

void set_up(struct state *s, uint32_t *random) {
    s->count = REQUESTS;
    s->gaps.len = 1;
    s->gaps.ranges[0].size = MEMORY;
    for (int i = 0; i < REQUESTS; i++) {
        s->requests[i].owner = random_below(random, OWNERS);
        s->requests[i].size = 1 + random_below(random, 2000);
    }
}

void run(struct state *restrict s) {
    for (int i = 0; i < s->count; i++) {
        const struct request *request = &s->requests[i];
        struct range *held = &s->held[request->owner];
        if (held->size > 0) {
            give_back(&s->gaps, *held);
            *held = (struct range){0, 0};
        } else {
            take(&s->gaps, (request->size + 31) & ~31, held);
        }
    }
}

uint32_t checksum(const struct state *s) {
    uint32_t sum = 1;
    for (int i = 0; i < OWNERS; i++) sum = fold(fold(sum, s->held[i].start), s->held[i].size);
    for (int i = 0; i < s->gaps.len; i++) sum = fold(fold(sum, s->gaps.ranges[i].start), s->gaps.ranges[i].size);
    return sum;
}
