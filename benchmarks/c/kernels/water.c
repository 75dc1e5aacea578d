#include "kernel.h"

enum { SIDE = 32, FRAMES = 10 };

struct state {
    int width;
    float damping, heights[SIDE * SIDE], speeds[SIDE * SIDE];
};
const size_t state_size = sizeof(struct state);

static void accelerate(float *restrict speeds, const float *heights, int count, int width, float damping) {
    for (int y = 1; y < count / width - 1; y++)
        for (int x = 1; x < width - 1; x++) {
            int at = y * width + x;
            float around = heights[at - width] + heights[at - 1] + heights[at + 1] + heights[at + width];
            speeds[at] = (speeds[at] + (0.25f * around - heights[at])) * damping;
        }
}

void set_up(struct state *s, uint32_t *random) {
    s->width = SIDE;
    s->damping = 0.98f;
    for (int i = 0; i < SIDE * SIDE; i++) s->heights[i] = random_within(random, 1.0f);
}

void run(struct state *restrict s) {
    for (int frame = 0; frame < FRAMES; frame++) {
        accelerate(s->speeds, s->heights, SIDE * SIDE, s->width, s->damping);
        for (int i = 0; i < SIDE * SIDE; i++) s->heights[i] += s->speeds[i];
    }
}

uint32_t checksum(const struct state *s) {
    uint32_t sum = 1;
    for (int i = 0; i < SIDE * SIDE; i++) sum = fold_float(sum, s->heights[i]);
    return sum;
}
