#include "kernel.h"
#include "vector.h"

enum { POINTS = 128, TRIANGLES = 120, RAYS = 24 };
#define FAR 1000.0f

struct ray {
    vector origin, direction;
    float nearest;
};

struct state {
    int count;
    struct ray rays[RAYS];
    vector points[POINTS];
    uint16_t triangles[TRIANGLES][3];
};
const size_t state_size = sizeof(struct state);

static bool hit(const struct ray *ray, vector a, vector b, vector c, float *distance) {
    vector first = sub(b, a), second = sub(c, a);
    vector across = cross(ray->direction, second);
    float determinant = dot(first, across);
    if (__builtin_fabsf(determinant) < 0.0001f) return false;
    float inverse = 1.0f / determinant;
    vector from_corner = sub(ray->origin, a);
    float u = dot(from_corner, across) * inverse;
    if (u < 0.0f || u > 1.0f) return false;
    vector up = cross(from_corner, first);
    float v = dot(ray->direction, up) * inverse;
    if (v < 0.0f || u + v > 1.0f) return false;
    *distance = dot(second, up) * inverse;
    return *distance > 0.0f;
}

void set_up(struct state *s, uint32_t *random) {
    s->count = TRIANGLES;
    for (int i = 0; i < RAYS; i++) {
        s->rays[i].origin = random_vector(random, 8.0f);
        s->rays[i].direction = random_vector(random, 1.0f);
        s->rays[i].nearest = FAR;
    }
    for (int i = 0; i < POINTS; i++) s->points[i] = random_vector(random, 10.0f);
    for (int i = 0; i < TRIANGLES; i++)
        for (int corner = 0; corner < 3; corner++) s->triangles[i][corner] = random_below(random, POINTS);
}

void run(struct state *restrict s) {
    for (int i = 0; i < RAYS; i++) {
        struct ray *ray = &s->rays[i];
        for (int j = 0; j < s->count; j++) {
            const uint16_t *corners = s->triangles[j];
            float distance;
            if (hit(ray, s->points[corners[0]], s->points[corners[1]], s->points[corners[2]], &distance) &&
                distance < ray->nearest)
                ray->nearest = distance;
        }
    }
}

uint32_t checksum(const struct state *s) {
    uint32_t sum = 1;
    for (int i = 0; i < RAYS; i++) sum = fold_float(sum, s->rays[i].nearest);
    return sum;
}
