/* ZSTD_decompressSequences, which is timed. GCC 12 miscompiles these of its neighbours when it optimises them. */
#include <decompress/zstd_decompress_block.h>

#define PLAIN __attribute__((optimize("O0")))

PLAIN static void ZSTD_allocateLiteralsBuffer();
PLAIN static size_t ZSTD_decodeLiteralsBlock();
PLAIN static size_t ZSTD_blockSizeMax();
PLAIN static void ZSTD_buildFSETable_body_default();
PLAIN static size_t ZSTD_buildSeqTable();
PLAIN size_t ZSTD_decompressBlock_internal();
PLAIN void ZSTD_checkContinuity();

#include <decompress/zstd_decompress_block.c>
