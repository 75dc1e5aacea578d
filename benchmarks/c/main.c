/* Runs a kernel as src/timing.rs does, and returns its checksum. The simulator times the calls of run. */
#include "kernel.h"

enum { OPERAND_CACHE = 16 * 1024, LINE = 32, LARGEST_STATE = 512 * 1024 };

static _Alignas(OPERAND_CACHE) uint8_t arena[OPERAND_CACHE + LARGEST_STATE];

int main(void) {
    uint32_t sum = 0;
    for (size_t round = 0; round <= PLACES; round++) {
        uint8_t *place = arena + round % PLACES * (OPERAND_CACHE / PLACES);
        struct state *state = memset(place, 0, state_size);
        uint32_t random = random_new(SEED);
        set_up(state, &random);
        for (size_t offset = 0; offset < state_size; offset += LINE) (void)((volatile uint8_t *)place)[offset];
        run(state);
        sum = checksum(state);
    }
    return sum;
}
