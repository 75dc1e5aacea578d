#define PACK "balanced.pack"
#include "unpack.h"

#define ZSTD_STATIC_LINKING_ONLY
#include <zstd.h>

static _Alignas(32) char workspace[128 * 1024];
static ZSTD_DCtx *context;

static void prepare(void) {
    context = ZSTD_initStaticDCtx(workspace, sizeof workspace);
}

/* With room to spare, which main.c has after the state, the library keeps its literals there. GCC 12 miscompiles the
 * other case. */
static void decode(const void *stored, size_t len, void *output) {
    ZSTD_decompressDCtx(context, output, 3 * BLOCK_SIZE, stored, len);
}
