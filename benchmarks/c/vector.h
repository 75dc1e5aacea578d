/* The twin of src/vector.rs. */

typedef struct {
    float x, y, z;
} vector;

static inline vector random_vector(uint32_t *random, float reach) {
    vector v;
    v.x = random_within(random, reach);
    v.y = random_within(random, reach);
    v.z = random_within(random, reach);
    return v;
}

static inline float dot(vector a, vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vector cross(vector a, vector b) {
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline vector add(vector a, vector b) {
    return (vector){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vector sub(vector a, vector b) {
    return (vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vector scale(vector a, float factor) {
    return (vector){a.x * factor, a.y * factor, a.z * factor};
}

static inline uint32_t fold_vector(uint32_t sum, vector v) {
    return fold_float(fold_float(fold_float(sum, v.x), v.y), v.z);
}
