#include "harness.h"

#include <string.h>

static _Thread_local uint64_t state = 1;

void random_seed(uint64_t seed) {
    state = seed;
}

/* splitmix64 */
static uint64_t random_bits(void) {
    uint64_t bits = state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

int64_t random_between(int64_t low, int64_t high) {
    return low + (int64_t)(random_bits() % (uint64_t)(high - low + 1));
}

char random_letter(const char *letters) {
    return letters[random_between(0, (int64_t)strlen(letters) - 1)];
}

double random_real(void) {
    return (double)(random_bits() >> 11) * 0x1p-52 - 1;
}

gpublas_counter only_counter(void) {
    gpublas_counter counter;
    assert_int_equal(gpublas_read_counters(&counter, 1), 1);
    assert_int_equal(counter.count, 1);
    return counter;
}

void assert_went(gpublas_counter counter, const char *backend, const char *reason) {
    if (strcmp(counter.backend, backend) != 0 || strcmp(counter.reason, reason) != 0)
        fail_msg("%s went to %s (%s), not to %s (%s)", counter.routine, counter.backend, counter.reason,
                 backend, reason);
}

void assert_done_by(const char *backend) {
    gpublas_counter counter = only_counter();
    if (strcmp(counter.backend, backend) != 0)
        fail_msg("%s was done by %s (%s), not by %s", counter.routine, counter.backend, counter.reason,
                 backend);
    gpublas_reset_counters();
}
