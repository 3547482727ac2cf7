/* conformance BACKEND [EFFORT]
 *
 * The GPUBLAS_* variables apply, so GPUBLAS_DEVICE_MEMORY=1M tests tiling. */
#include "conformance.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *backend;
int effort = 1;

void for_each_routine(enum level3 first, enum level3 last, void (*check)(enum level3 routine, char type)) {
    for (enum level3 routine = first; routine <= last; routine++)
        for (const char *type = "sdcz"; *type; type++)
            if (routine_has_type(routine, *type))
                check(routine, *type);
}

int main(int argc, char **argv) {
    if (argc < 2 || gpublas_set_backend(backend = argv[1]) != 0) {
        fputs("usage: conformance BACKEND [EFFORT]\n", stderr);
        return EXIT_FAILURE;
    }
    if (argc > 2)
        effort = (int)strtol(argv[2], NULL, 10);
    struct problem probe = problem_random(GEMM, 's', 8);
    problem_fill(&probe);
    gpublas_reset_counters();
    problem_call(&probe);
    gpublas_counter counter = only_counter();
    problem_destroy(&probe);
    if (strcmp(counter.reason, "unavailable") == 0) {
        printf("SKIP: %s cannot run here, for the reason above\n", backend);
        return EXIT_SKIPPED;
    }
    printf("backend %s, device %s\n", counter.backend, counter.device);
    return test_level3() + test_special_values() + test_dot() + test_batches() ? EXIT_FAILURE : EXIT_SUCCESS;
}
