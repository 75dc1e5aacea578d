/* The twin of src/decoders.rs, for a file that defines PACK and then these two functions. */
#include "kernel.h"

enum { FILES = 4, BLOCK_SIZE = 32768, FIRST_RECORD = (32 + 24 * FILES) / 4 };

static void prepare(void);
static void decode(const void *stored, size_t len, void *output);

asm(".pushsection .rodata\n.balign 32\npack: .incbin \"../data/" PACK "\"\n.popsection");
extern const uint32_t pack[];

struct state {
    uint32_t blocks[FILES][2], output[FILES][BLOCK_SIZE / 4];
};
const size_t state_size = sizeof(struct state);

void set_up(struct state *s, uint32_t *random) {
    for (int i = 0; i < FILES; i++) memcpy(s->blocks[i], &pack[FIRST_RECORD + 3 * i], sizeof s->blocks[i]);
    prepare();
}

void run(struct state *restrict s) {
    for (int i = 0; i < FILES; i++) decode((const char *)pack + s->blocks[i][0], s->blocks[i][1], s->output[i]);
}

uint32_t checksum(const struct state *s) {
    uint32_t sum = 1;
    for (int i = 0; i < FILES; i++)
        for (int j = 0; j < BLOCK_SIZE / 4; j++) sum = fold(sum, s->output[i][j]);
    return sum;
}
