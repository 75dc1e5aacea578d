#include "kernel.h"
#include "vector.h"

enum { VERTICES = 200, INSTANCES = 14 };

struct vertex {
    vector position, normal;
};

struct projected {
    vector position;
    uint32_t colour;
};

struct instance {
    vector rows[3], offset, light;
};

struct state {
    int count;
    uint32_t colours;
    struct instance instances[INSTANCES];
    struct vertex vertices[VERTICES];
    struct projected output[VERTICES];
};
const size_t state_size = sizeof(struct state);

static void project(const struct instance *instance, const struct vertex *vertices, int count,
                    struct projected *restrict output) {
    for (int i = 0; i < count; i++) {
        vector at = vertices[i].position;
        vector turned = {dot(instance->rows[0], at), dot(instance->rows[1], at), dot(instance->rows[2], at)};
        vector seen = add(turned, instance->offset);
        float depth = 1.0f / seen.z;
        float facing = dot(vertices[i].normal, instance->light);
        float brightness = facing > 0.0f ? 40.0f + 70.0f * facing : 40.0f;
        output[i].position = (vector){320.0f + 400.0f * seen.x * depth, 240.0f - 400.0f * seen.y * depth, depth};
        output[i].colour = 0xFF000000u | (uint32_t)(int32_t)brightness * 0x010101;
    }
}

void set_up(struct state *s, uint32_t *random) {
    s->count = VERTICES;
    for (int i = 0; i < INSTANCES; i++) {
        for (int row = 0; row < 3; row++) s->instances[i].rows[row] = random_vector(random, 1.0f);
        s->instances[i].offset = add(random_vector(random, 4.0f), (vector){0.0f, 0.0f, 20.0f});
        s->instances[i].light = random_vector(random, 1.0f);
    }
    for (int i = 0; i < VERTICES; i++) {
        s->vertices[i].position = random_vector(random, 2.0f);
        s->vertices[i].normal = random_vector(random, 1.0f);
    }
}

void run(struct state *restrict s) {
    for (int i = 0; i < INSTANCES; i++) {
        project(&s->instances[i], s->vertices, s->count, s->output);
        s->colours ^= s->output[VERTICES - 1].colour;
    }
}

uint32_t checksum(const struct state *s) {
    uint32_t sum = 1;
    for (int i = 0; i < VERTICES; i++) sum = fold(fold_vector(sum, s->output[i].position), s->output[i].colour);
    return fold(sum, s->colours);
}
