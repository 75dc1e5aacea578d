#include "kernel.h"

enum { EACH = 32, FRAMES = 40 };

struct player {
    int32_t x, y, health;
};

struct methods {
    void (*update)(void *restrict self, const struct player *player);
    int32_t (*damage)(const void *self, const struct player *player);
};

struct actor {
    void *self;
    const struct methods *methods;
};

struct guard {
    int32_t x, speed, reach;
};

static void guard_update(void *restrict self, const struct player *player) {
    struct guard *guard = self;
    guard->x += guard->speed;
    if (__builtin_abs(guard->x) > guard->reach) guard->speed = -guard->speed;
}

static int32_t guard_damage(const void *self, const struct player *player) {
    const struct guard *guard = self;
    return __builtin_abs(guard->x - player->x) < 16 ? 3 : 0;
}

struct ghost {
    int32_t x, y;
};

static void ghost_update(void *restrict self, const struct player *player) {
    struct ghost *ghost = self;
    ghost->x += (player->x - ghost->x) / 8;
    ghost->y += (player->y - ghost->y) / 8;
}

static int32_t ghost_damage(const void *self, const struct player *player) {
    const struct ghost *ghost = self;
    int32_t x = ghost->x - player->x, y = ghost->y - player->y;
    return x * x + y * y < 900;
}

struct turret {
    int32_t wait, period, power;
};

static void turret_update(void *restrict self, const struct player *player) {
    struct turret *turret = self;
    turret->wait = turret->wait <= 0 ? turret->period : turret->wait - 1;
}

static int32_t turret_damage(const void *self, const struct player *player) {
    const struct turret *turret = self;
    return turret->wait <= 0 ? turret->power : 0;
}

static const struct methods guard_methods = {guard_update, guard_damage};
static const struct methods ghost_methods = {ghost_update, ghost_damage};
static const struct methods turret_methods = {turret_update, turret_damage};

struct state {
    struct player player;
    struct guard guards[EACH];
    struct ghost ghosts[EACH];
    struct turret turrets[EACH];
    uint8_t swaps[3 * EACH];
};
const size_t state_size = sizeof(struct state);

static void play_frame(const struct actor *actors, int count, struct player *player) {
    player->x += 3;
    player->y -= 2;
    for (int i = 0; i < count; i++) {
        struct actor actor = actors[i];
        actor.methods->update(actor.self, player);
        player->health -= actor.methods->damage(actor.self, player);
    }
}

void set_up(struct state *s, uint32_t *random) {
    s->player.health = 100000;
    for (int i = 0; i < EACH; i++) {
        s->guards[i].speed = 1 + random_below(random, 9);
        s->guards[i].reach = 20 + random_below(random, 100);
    }
    for (int i = 0; i < EACH; i++) {
        s->ghosts[i].x = (int32_t)random_below(random, 2000) - 1000;
        s->ghosts[i].y = (int32_t)random_below(random, 2000) - 1000;
    }
    for (int i = 0; i < EACH; i++) {
        s->turrets[i].period = 2 + random_below(random, 9);
        s->turrets[i].power = random_below(random, 20);
    }
    for (int i = 0; i < 3 * EACH; i++) s->swaps[i] = random_below(random, 3 * EACH);
}

void run(struct state *restrict s) {
    struct actor actors[3 * EACH];
    int count = 0;
    for (int i = 0; i < EACH; i++) {
        actors[count++] = (struct actor){&s->guards[i], &guard_methods};
        actors[count++] = (struct actor){&s->ghosts[i], &ghost_methods};
        actors[count++] = (struct actor){&s->turrets[i], &turret_methods};
    }
    for (int i = 0; i < count; i++) {
        struct actor held = actors[i];
        actors[i] = actors[s->swaps[i]];
        actors[s->swaps[i]] = held;
    }
    for (int frame = 0; frame < FRAMES; frame++) play_frame(actors, count, &s->player);
}

uint32_t checksum(const struct state *s) {
    uint32_t sum = 1;
    for (int i = 0; i < EACH; i++)
        sum = fold(fold(fold(fold(sum, s->guards[i].x), s->ghosts[i].x), s->ghosts[i].y), s->turrets[i].wait);
    return fold(sum, s->player.health);
}
