#include "kernel.h"

enum { GROUPS = 400, SHORTEST_MATCH = 3, PACKED = GROUPS * 17, UNPACKED = GROUPS * 8 * 10 };

struct state {
    int packed_len, unpacked_len;
    uint8_t packed[PACKED], unpacked[UNPACKED];
};
const size_t state_size = sizeof(struct state);

static int decode(const uint8_t *restrict packed, int len, uint8_t *restrict output) {
    int read = 0, written = 0;
    while (read < len) {
        unsigned flags = packed[read++];
        for (int bit = 0; bit < 8; bit++) {
            if ((flags >> bit & 1) == 0) {
                output[written++] = packed[read++];
            } else {
                int code = packed[read] | packed[read + 1] << 8;
                read += 2;
                int distance = (code >> 4) + 1;
                for (int i = 0; i < (code & 15) + SHORTEST_MATCH; i++) {
                    output[written] = output[written - distance];
                    written++;
                }
            }
        }
    }
    return written;
}

void set_up(struct state *s, uint32_t *random) {
    int len = 0, made = 0;
    for (int group = 0; group < GROUPS; group++) {
        uint32_t flags = group == 0 ? 0 : random_below(random, 256);
        s->packed[len++] = flags;
        for (int bit = 0; bit < 8; bit++) {
            if ((flags >> bit & 1) == 0) {
                s->packed[len++] = random_below(random, 256);
                made++;
            } else {
                uint32_t extra = random_below(random, 8);
                uint32_t code = random_below(random, made < 4096 ? made : 4096) << 4 | extra;
                s->packed[len++] = code;
                s->packed[len++] = code >> 8;
                made += extra + SHORTEST_MATCH;
            }
        }
    }
    s->packed_len = len;
}

void run(struct state *restrict s) {
    s->unpacked_len = decode(s->packed, s->packed_len, s->unpacked);
}

uint32_t checksum(const struct state *s) {
    uint32_t sum = 1;
    for (int i = 0; i < s->unpacked_len; i++) sum = fold(sum, s->unpacked[i]);
    return sum;
}
