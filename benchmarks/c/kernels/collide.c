#include "kernel.h"
#include "vector.h"

enum { BALLS = 80, FRAMES = 3 };

struct ball {
    vector centre;
    float radius;
    vector velocity;
};

struct state {
    int count;
    struct ball balls[BALLS];
};
const size_t state_size = sizeof(struct state);

static void collide(struct ball *restrict a, struct ball *restrict b) {
    vector between = sub(b->centre, a->centre);
    float reach = a->radius + b->radius;
    float squared = dot(between, between);
    if (squared < reach * reach) {
        float distance = __builtin_sqrtf(squared);
        vector normal = scale(between, 1.0f / distance);
        vector push = scale(normal, 0.5f * (reach - distance));
        a->centre = sub(a->centre, push);
        b->centre = add(b->centre, push);
        float closing = dot(sub(a->velocity, b->velocity), normal);
        if (closing > 0.0f) {
            a->velocity = sub(a->velocity, scale(normal, closing));
            b->velocity = add(b->velocity, scale(normal, closing));
        }
    }
}

void set_up(struct state *s, uint32_t *random) {
    s->count = BALLS;
    for (int i = 0; i < BALLS; i++) {
        s->balls[i].centre = random_vector(random, 4.0f);
        s->balls[i].radius = 1.0f + random_within(random, 0.4f);
        s->balls[i].velocity = random_vector(random, 0.2f);
    }
}

void run(struct state *restrict s) {
    for (int frame = 0; frame < FRAMES; frame++)
        for (int i = 0; i < s->count; i++) {
            struct ball *ball = &s->balls[i];
            for (int j = i + 1; j < s->count; j++) collide(ball, &s->balls[j]);
            ball->centre = add(ball->centre, ball->velocity);
        }
}

uint32_t checksum(const struct state *s) {
    uint32_t sum = 1;
    for (int i = 0; i < BALLS; i++) sum = fold_vector(fold_vector(sum, s->balls[i].centre), s->balls[i].velocity);
    return sum;
}
