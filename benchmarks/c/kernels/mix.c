#include "kernel.h"

enum { VOICES = 12, WAVE = 1500, FRAMES = 512, FRACTION = 12 };

struct voice {
    uint32_t position, step;
    int32_t left, right;
};

struct state {
    int wave_len, frames;
    struct voice voices[VOICES];
    int32_t sums[2 * FRAMES];
    int16_t output[2 * FRAMES], wave[WAVE];
};
const size_t state_size = sizeof(struct state);

static void add_voice(struct voice *restrict voice, const int16_t *wave, int len, int32_t *restrict sums, int frames) {
    uint32_t end = (len - 1) << FRACTION;
    for (int i = 0; i < frames; i++) {
        int index = voice->position >> FRACTION;
        int32_t part = voice->position % (1 << FRACTION);
        int32_t here = wave[index], next = wave[index + 1];
        int32_t sample = here + ((next - here) * part >> FRACTION);
        sums[2 * i] += sample * voice->left;
        sums[2 * i + 1] += sample * voice->right;
        voice->position += voice->step;
        if (voice->position >= end) voice->position -= end;
    }
}

void set_up(struct state *s, uint32_t *random) {
    s->wave_len = WAVE;
    s->frames = FRAMES;
    for (int i = 0; i < VOICES; i++) {
        s->voices[i].position = random_below(random, 1000) << FRACTION;
        s->voices[i].step = 2000 + random_below(random, 8000);
        s->voices[i].left = random_below(random, 128);
        s->voices[i].right = random_below(random, 128);
    }
    for (int i = 0; i < WAVE; i++) s->wave[i] = random_word(random);
}

void run(struct state *restrict s) {
    for (int i = 0; i < VOICES; i++) add_voice(&s->voices[i], s->wave, s->wave_len, s->sums, s->frames);
    for (int i = 0; i < 2 * s->frames; i++) {
        int32_t sample = s->sums[i] >> 8;
        s->output[i] = sample < -32768 ? -32768 : sample > 32767 ? 32767 : sample;
    }
}

uint32_t checksum(const struct state *s) {
    uint32_t sum = 1;
    for (int i = 0; i < 2 * FRAMES; i++) sum = fold(sum, s->output[i]);
    return sum;
}
