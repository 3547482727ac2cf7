#include "timing/search.h"

#include "shared/verb.h"

#include <stdio.h>

enum { SMALLEST_SIZE = 256, LARGEST_SIZE = 4096, TRANSPOSE_PAIRS = 4 };

/* A run this long is mostly kernel, and a smaller gain than this may be noise. */
static const double TELLING_SECONDS = 0.01, CLEAR_GAIN = 1.03;

/* The share of the time kept for timing the winner on every transpose. */
static const double FINAL_SHARE = 0.2;

/* 0 if the kernel fails or is wrong. */
static double rate_of(const kernel_problem *problem, const kernel_shape *shape, struct finding *finding) {
    kernel_timing timing;
    if (kernel_problem_time(problem, 3 * TELLING_SECONDS, &timing) != GPUBLAS_OK) {
        problem->bench.plugin->finish(problem->bench.device);
        return 0;
    }
    finding->wrong += !timing.is_right;
    return timing.is_right ? kernel_flops(shape) / timing.seconds : 0;
}

/* Compilers treat the transposes so differently that a winner on one can halve the speed of another. Square
 * operands serve for all four. */
static double rate_over_transposes(kernel_problem problem, const kernel_shape *shape,
                                   struct finding *finding) {
    double seconds_a_flop = 0;
    for (int pair = 0; pair < TRANSPOSE_PAIRS; pair++) {
        problem.op.transa = "NT"[pair / 2];
        problem.op.transb = "NT"[pair % 2];
        double rate = rate_of(&problem, shape, finding);
        if (rate == 0)
            return 0;
        seconds_a_flop += 1 / rate;
    }
    return TRANSPOSE_PAIRS / seconds_a_flop;
}

static kernel_shape telling_shape(const gpublas_device_info *info, gpublas_type type) {
    kernel_shape shape = {type, 'N', 'N', SMALLEST_SIZE, SMALLEST_SIZE, SMALLEST_SIZE, 1};
    while (shape.m < LARGEST_SIZE && kernel_flops(&shape) < TELLING_SECONDS * info->flops[type] &&
           32 * shape.m * shape.m * type_size(type) < (int64_t)info->largest_buffer)
        shape.m = shape.n = shape.k *= 2;
    return shape;
}

static bool use_candidate(const struct plugin_device *opened, gpublas_type type, int index, char *text,
                          size_t size) {
    const kernel_bench *bench = &opened->bench;
    const char *candidate =
        bench->plugin->candidate ? bench->plugin->candidate(bench->device, type, index) : NULL;
    snprintf(text, size, "%s", candidate ? candidate : "");
    return candidate && bench->plugin->configure(bench->device, type, text) == GPUBLAS_OK;
}

struct finding search_parameters(const struct plugin_device *opened, gpublas_type type, double seconds) {
    struct finding finding = {.tried = 1};
    double deadline = now() + (1 - FINAL_SHARE) * seconds;
    char text[sizeof finding.parameters];
    use_candidate(opened, type, 0, text, sizeof text);
    kernel_shape shape = telling_shape(&opened->device->listed.info, type);
    kernel_problem problem;
    if (kernel_problem_create(&opened->bench, &shape, &problem) != GPUBLAS_OK)
        return finding;
    finding.size = shape.m;
    finding.best_flops = finding.default_flops = rate_of(&problem, &shape, &finding);
    double to_beat = CLEAR_GAIN * finding.default_flops;
    int best = 0;
    for (int index = 1; *text && now() < deadline; index++) {
        show_progress("%s, %cgemm: candidate %d, %.0f s left", opened->device->backend->name,
                      type_letter(type), index, deadline - now());
        double rate =
            use_candidate(opened, type, index, text, sizeof text) ? rate_of(&problem, &shape, &finding) : 0;
        finding.tried += *text != '\0';
        best = rate > to_beat ? index : best;
        to_beat = max_real(to_beat, rate);
    }
    double rate = best && use_candidate(opened, type, best, text, sizeof text)
                      ? rate_over_transposes(problem, &shape, &finding)
                      : 0;
    if (rate > CLEAR_GAIN * finding.default_flops) {
        finding.best_flops = rate;
        snprintf(finding.parameters, sizeof finding.parameters, "%s", text);
    }
    kernel_problem_release(&problem);
    return finding;
}
