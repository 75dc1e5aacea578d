#include "kernel.h"

enum { ROWS = 160, TEXT = ROWS * 48 };

struct row {
    int32_t score;
    uint32_t frames, id;
};

struct text {
    int len;
    uint8_t bytes[TEXT];
};

struct state {
    int count;
    struct row rows[ROWS];
    struct text text;
};
const size_t state_size = sizeof(struct state);

static void push(struct text *text, uint8_t byte) {
    text->bytes[text->len++] = byte;
}

static void append(struct text *restrict text, const void *restrict bytes, int len) {
    memcpy(&text->bytes[text->len], bytes, len);
    text->len += len;
}

static void decimal(struct text *text, uint32_t value, int width, uint8_t padding) {
    uint8_t digits[10];
    int first = sizeof digits;
    do {
        digits[--first] = '0' + value % 10;
        value /= 10;
    } while (value != 0);
    for (int i = sizeof digits - first; i < width; i++) push(text, padding);
    append(text, &digits[first], sizeof digits - first);
}

static void hexadecimal(struct text *text, uint32_t value) {
    for (int place = 7; place >= 0; place--) push(text, "0123456789abcdef"[value >> 4 * place & 15]);
}

void set_up(struct state *s, uint32_t *random) {
    s->count = ROWS;
    for (int i = 0; i < ROWS; i++) {
        int32_t score = random_word(random);
        s->rows[i].score = score >> random_below(random, 24);
        s->rows[i].frames = random_word(random) >> 14;
        s->rows[i].id = random_word(random);
    }
}

void run(struct state *restrict s) {
    struct text *text = &s->text;
    for (int i = 0; i < s->count; i++) {
        const struct row *row = &s->rows[i];
        decimal(text, i + 1, 3, ' ');
        append(text, ". score ", 8);
        if (row->score < 0) push(text, '-');
        decimal(text, row->score < 0 ? -(uint32_t)row->score : (uint32_t)row->score, 0, ' ');
        append(text, " in ", 4);
        decimal(text, row->frames / 3600, 2, ' ');
        push(text, ':');
        decimal(text, row->frames / 60 % 60, 2, '0');
        append(text, " #", 2);
        hexadecimal(text, row->id);
        push(text, '\n');
    }
}

uint32_t checksum(const struct state *s) {
    uint32_t sum = 1;
    for (int i = 0; i < s->text.len; i++) sum = fold(sum, s->text.bytes[i]);
    return sum;
}
