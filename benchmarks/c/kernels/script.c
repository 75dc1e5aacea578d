#include "kernel.h"

enum { LENGTH = 400, REGISTERS = 16, CALLS = 25 };
enum { LOAD, ADD, SUBTRACT, MULTIPLY, XOR, SHIFT, LEAST, SKIP_IF_LESS, SKIP_IF_EVEN, RETURN };

struct instruction {
    uint8_t op, a, b, c;
};

struct state {
    int32_t registers[REGISTERS];
    struct instruction code[LENGTH];
};
const size_t state_size = sizeof(struct state);

static void interpret(const struct instruction *code, int32_t *restrict registers) {
    for (;;) {
        const struct instruction *instruction = code++;
        size_t a = instruction->a, b = instruction->b, c = instruction->c;
        switch (instruction->op) {
        case LOAD: registers[a] = b << 8 | c; break;
        case ADD: registers[a] = (uint32_t)registers[b] + registers[c]; break;
        case SUBTRACT: registers[a] = (uint32_t)registers[b] - registers[c]; break;
        case MULTIPLY: registers[a] = (uint32_t)registers[b] * registers[c]; break;
        case XOR: registers[a] ^= registers[b]; break;
        case SHIFT: registers[a] = registers[b] >> c; break;
        case LEAST: registers[a] = registers[b] < registers[c] ? registers[b] : registers[c]; break;
        case SKIP_IF_LESS:
            if (registers[a] < registers[b]) code += c % 4;
            break;
        case SKIP_IF_EVEN:
            if (registers[a] % 2 == 0) code += c % 4;
            break;
        case RETURN: return;
        }
    }
}

void set_up(struct state *s, uint32_t *random) {
    for (size_t i = 0; i < REGISTERS; i++) s->registers[i] = random_word(random);
    for (size_t i = 0; i < LENGTH - 4; i++) {
        s->code[i].op = random_below(random, RETURN);
        s->code[i].a = random_below(random, REGISTERS);
        s->code[i].b = random_below(random, REGISTERS);
        s->code[i].c = random_below(random, REGISTERS);
    }
    for (size_t i = LENGTH - 4; i < LENGTH; i++) s->code[i].op = RETURN;
}

void run(struct state *restrict s) {
    uint32_t total = 0;
    for (size_t call = 0; call < CALLS; call++) {
        s->registers[call % REGISTERS] = total;
        interpret(s->code, s->registers);
        for (size_t i = 0; i < REGISTERS; i++) total += s->registers[i];
    }
    s->registers[0] = total;
}

uint32_t checksum(const struct state *s) {
    uint32_t sum = 1;
    for (size_t i = 0; i < REGISTERS; i++) sum = fold(sum, s->registers[i]);
    return sum;
}
