/* What a kernel gives the harness, and the twins of src/random.rs and src/checksum.rs.
 * Counts are ints where it costs nothing: GCC 12 can drop the test of a loaded word for being equal to zero. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct state;
extern const size_t state_size;

/* The state starts as zeros. */
void set_up(struct state *state, uint32_t *random);
void run(struct state *restrict state);
uint32_t checksum(const struct state *state);

static inline uint32_t random_new(uint32_t seed) {
    return seed * 0x9E3779B9u | 1;
}

static inline uint32_t random_word(uint32_t *random) {
    *random ^= *random << 13;
    *random ^= *random >> 17;
    *random ^= *random << 5;
    return *random;
}

static inline uint32_t random_below(uint32_t *random, uint32_t limit) {
    return (random_word(random) >> 16) * limit >> 16;
}

static inline float random_within(uint32_t *random, float reach) {
    return (float)((int32_t)random_word(random) >> 8) / 8388608.0f * reach;
}

static inline uint32_t fold(uint32_t sum, uint32_t word) {
    return ((sum << 5 | sum >> 27) ^ word) * 0x01000193u;
}

static inline uint32_t fold_float(uint32_t sum, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return fold(sum, bits);
}
