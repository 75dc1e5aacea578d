/* Byte by byte, as Rust's is. */
#include <string.h>

int memcmp(const void *left, const void *right, size_t length) {
    const unsigned char *a = left, *b = right;
    for (int i = 0; i < (int)length; i++)
        if (a[i] != b[i]) return a[i] - b[i];
    return 0;
}
