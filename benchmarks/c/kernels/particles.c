#include "kernel.h"
#include "vector.h"

enum { PARTICLES = 256, FRAMES = 24 };

struct particle {
    vector position, velocity;
    float life, size;
};

struct state {
    int count;
    float step;
    vector gravity, source;
    struct particle particles[PARTICLES];
};
const size_t state_size = sizeof(struct state);

static void advance(struct particle *particles, int count, vector gravity, vector source, float step) {
    float drag = 1.0f - 0.4f * step;
    for (int i = 0; i < count; i++) {
        struct particle *particle = &particles[i];
        particle->velocity = scale(add(particle->velocity, scale(gravity, step)), drag);
        particle->position = add(particle->position, scale(particle->velocity, step));
        if (particle->position.y < 0.0f) {
            particle->position.y = -particle->position.y;
            particle->velocity.y *= -0.6f;
        }
        particle->life -= step;
        if (particle->life < 0.0f) {
            particle->life += 2.0f;
            particle->position = source;
        }
        particle->size = 0.1f + 0.25f * particle->life;
    }
}

void set_up(struct state *s, uint32_t *random) {
    s->count = PARTICLES;
    s->step = 0.03f;
    s->gravity = (vector){0.3f, -9.8f, 0.1f};
    s->source = (vector){0.5f, 1.0f, -0.5f};
    for (int i = 0; i < PARTICLES; i++) {
        s->particles[i].position = s->source;
        s->particles[i].velocity = random_vector(random, 6.0f);
        s->particles[i].life = 1.0f + random_within(random, 1.0f);
    }
}

void run(struct state *restrict s) {
    for (int frame = 0; frame < FRAMES; frame++) advance(s->particles, s->count, s->gravity, s->source, s->step);
}

uint32_t checksum(const struct state *s) {
    uint32_t sum = 1;
    for (int i = 0; i < PARTICLES; i++) sum = fold_float(fold_vector(sum, s->particles[i].position), s->particles[i].size);
    return sum;
}
