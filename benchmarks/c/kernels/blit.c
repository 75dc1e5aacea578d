#include "kernel.h"

enum { WIDTH = 80, HEIGHT = 56, SIDE = 24, STAMPS = 24, CHANNELS = 0x07E0F81F };

struct stamp {
    int x, y;
    uint32_t opacity;
};

struct state {
    int count;
    struct stamp stamps[STAMPS];
    uint16_t palette[256], picture[HEIGHT][WIDTH];
    uint8_t sprite[SIDE][SIDE];
};
const size_t state_size = sizeof(struct state);

static inline uint32_t spread(uint16_t colour) {
    return ((uint32_t)colour << 16 | colour) & CHANNELS;
}

static inline uint16_t blend(uint16_t under, uint16_t over, uint32_t opacity) {
    uint32_t mixed = (spread(over) * opacity + spread(under) * (32 - opacity)) >> 5 & CHANNELS;
    return mixed >> 16 | mixed;
}

void set_up(struct state *s, uint32_t *random) {
    s->count = STAMPS;
    for (int i = 0; i < STAMPS; i++) {
        s->stamps[i].x = random_below(random, WIDTH);
        s->stamps[i].y = random_below(random, HEIGHT);
        s->stamps[i].opacity = random_below(random, 33);
    }
    for (int i = 0; i < 256; i++) s->palette[i] = random_word(random);
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            uint32_t index = random_below(random, 340);
            s->sprite[y][x] = index > 84 ? index - 84 : 0;
        }
}

void run(struct state *restrict s) {
    for (int i = 0; i < s->count; i++) {
        const struct stamp *stamp = &s->stamps[i];
        int width = WIDTH - stamp->x < SIDE ? WIDTH - stamp->x : SIDE;
        int height = HEIGHT - stamp->y < SIDE ? HEIGHT - stamp->y : SIDE;
        for (int y = 0; y < height; y++) {
            uint16_t *row = &s->picture[stamp->y + y][stamp->x];
            const uint8_t *indices = s->sprite[y];
            for (int x = 0; x < width; x++)
                if (indices[x] != 0) row[x] = blend(row[x], s->palette[indices[x]], stamp->opacity);
        }
    }
}

uint32_t checksum(const struct state *s) {
    uint32_t sum = 1;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) sum = fold(sum, s->picture[y][x]);
    return sum;
}
