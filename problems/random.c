#include "random.h"

#include <string.h>

static _Thread_local uint64_t state = 1;

void random_seed(uint64_t seed) {
    state = seed;
}

int64_t random_between(int64_t low, int64_t high) {
    return low + (int64_t)(random_bits(&state) % (uint64_t)(high - low + 1));
}

char random_letter(const char *letters) {
    return letters[random_between(0, (int64_t)strlen(letters) - 1)];
}

double random_real(void) {
    return random_next(&state);
}
