/* GCC's own limits.h goes on to the C library's, which has nothing to add here. */
