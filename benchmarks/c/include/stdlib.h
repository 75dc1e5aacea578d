/* The reference decoders name these. They are given their memory, so there is no heap. */
#define malloc(size) ((void *)0)
#define calloc(count, size) ((void *)0)
#define free(pointer) ((void)(pointer))
