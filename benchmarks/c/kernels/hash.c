#include "kernel.h"

enum { NAMES = 320, LONGEST = 15, SLOTS = 512, USES = 1200 };

struct name {
    uint8_t len, letters[LONGEST];
};

struct slot {
    uint32_t hash;
    uint16_t name, uses;
};

struct state {
    int count;
    struct slot slots[SLOTS];
    struct name names[NAMES];
    uint16_t uses[USES];
};
const size_t state_size = sizeof(struct state);

static uint32_t hash_of(const uint8_t *text, int len) {
    uint32_t hash = 0x811C9DC5u;
    for (int i = 0; i < len; i++) hash = (hash ^ text[i]) * 0x01000193u;
    return hash;
}

static void count_use(struct slot *slots, const struct name *names, uint16_t name) {
    const struct name *text = &names[name];
    uint32_t hash = hash_of(text->letters, text->len);
    for (uint32_t index = hash;; index++) {
        struct slot *slot = &slots[index % SLOTS];
        if (slot->uses == 0) {
            *slot = (struct slot){hash, name, 1};
            return;
        }
        const struct name *other = &names[slot->name];
        if (slot->hash == hash && other->len == text->len && memcmp(other->letters, text->letters, text->len) == 0) {
            slot->uses++;
            return;
        }
    }
}

void set_up(struct state *s, uint32_t *random) {
    s->count = USES;
    for (int i = 0; i < NAMES; i++) {
        s->names[i].len = 4 + random_below(random, 12);
        for (int j = 0; j < LONGEST; j++) s->names[i].letters[j] = 'a' + random_below(random, 26);
    }
    for (int i = 0; i < USES; i++) s->uses[i] = random_below(random, NAMES);
}

void run(struct state *restrict s) {
    for (int i = 0; i < s->count; i++) count_use(s->slots, s->names, s->uses[i]);
}

uint32_t checksum(const struct state *s) {
    uint32_t sum = 1;
    for (int i = 0; i < SLOTS; i++) sum = fold(fold(fold(sum, s->slots[i].hash), s->slots[i].name), s->slots[i].uses);
    return sum;
}
