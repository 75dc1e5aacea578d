#define PACK "fast.pack"
#include "unpack.h"

#include <lz4.h>

static void prepare(void) {}

/* The variant that checks its input, as ours does. */
static void decode(const void *stored, size_t len, void *output) {
    LZ4_decompress_safe(stored, output, len, BLOCK_SIZE);
}
