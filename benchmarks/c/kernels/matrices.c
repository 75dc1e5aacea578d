#include "kernel.h"

enum { BONES = 64, FRAMES = 12 };

typedef struct {
    float cells[4][4];
} matrix;

struct state {
    int count;
    matrix local[BONES], world[BONES];
    uint8_t parents[BONES];
};
const size_t state_size = sizeof(struct state);

static matrix multiply(const matrix *left, const matrix *right) {
    matrix product;
    for (int i = 0; i < 4; i++) {
        const float *row = left->cells[i];
        for (int column = 0; column < 4; column++)
            product.cells[i][column] = row[0] * right->cells[0][column] + row[1] * right->cells[1][column] +
                                       row[2] * right->cells[2][column] + row[3] * right->cells[3][column];
    }
    return product;
}

void set_up(struct state *s, uint32_t *random) {
    s->count = BONES;
    for (int bone = 0; bone < BONES; bone++) {
        for (int i = 0; i < 16; i++) s->local[bone].cells[i / 4][i % 4] = random_within(random, 0.9f);
        s->world[bone] = s->local[bone];
    }
    for (int bone = 0; bone < BONES; bone++) s->parents[bone] = random_below(random, bone);
}

void run(struct state *restrict s) {
    for (int frame = 0; frame < FRAMES; frame++)
        for (int bone = 0; bone < s->count; bone++)
            s->world[bone] = multiply(&s->world[s->parents[bone]], &s->local[bone]);
}

uint32_t checksum(const struct state *s) {
    uint32_t sum = 1;
    for (int bone = 0; bone < BONES; bone++)
        for (int i = 0; i < 16; i++) sum = fold_float(sum, s->world[bone].cells[i / 4][i % 4]);
    return sum;
}
