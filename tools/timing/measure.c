#include "timing/measure.h"

#include "shared/child.h"
#include "shared/verb.h"
#include "timing/median.h"
#include "timing/operands.h"
#include "timing/plugin_device.h"

#include <dlfcn.h>
#include <gpublas.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SAMPLES = 201, MOST_WARM_UPS = 10, MOST_COUNTERS = 4096 };

/* Calls shorter than this are timed several at once. */
static const double SHORTEST_SAMPLE = 20e-6;
static const double LONGEST_PRIMING = 10;

/* Shorter calls are timed three times at least. */
static const double LONG_CALL = 0.5;

struct sitting {
    const struct contest *contest;
    const struct contender *contender;
    struct measurement *results;
    struct plugin_device device;
    void *library;
    __typeof__(gpublas_read_counters) *read_counters;
    __typeof__(gpublas_set_backend) *set_backend;
};

/* The contenders that share a process. */
struct group {
    struct sitting *sittings;
    int count;
};

static double time_calls(struct operands *operands, int64_t calls) {
    operands_reset(operands);
    double start = now();
    for (int64_t i = 0; i < calls; i++)
        operands_call(operands);
    return (now() - start) / (double)calls;
}

/* Whichever counter rises says who did the call. None does for a small one. */
static double time_and_attribute(const struct sitting *sitting, struct operands *operands,
                                 struct measurement *result) {
    static gpublas_counter before[MOST_COUNTERS], after[MOST_COUNTERS];
    if (!sitting->read_counters)
        return time_calls(operands, 1);
    size_t old_count = sitting->read_counters(before, MOST_COUNTERS);
    double seconds = time_calls(operands, 1);
    size_t count = min_int((int64_t)sitting->read_counters(after, MOST_COUNTERS), MOST_COUNTERS);
    gpublas_counter risen = {.backend = "host", .reason = "small", .device = ""};
    struct routine_name name = routine_name(operands->workload->routine, operands->workload->op.type);
    for (size_t i = 0, old = 0; i < count; i++) {
        bool is_known = old < old_count && before[old].routine == after[i].routine;
        if (after[i].count != (is_known ? before[old++].count : 0) &&
            strcmp(after[i].routine, name.text) == 0)
            risen = after[i];
    }
    snprintf(result->backend, sizeof result->backend, "%s", risen.backend);
    snprintf(result->reason, sizeof result->reason, "%s", risen.reason);
    snprintf(result->device, sizeof result->device, "%s", risen.device);
    return seconds;
}

static double median_time(struct operands *operands, double seconds) {
    double samples[MOST_SAMPLES], quickest = seconds;
    double start = now();
    for (int i = 0; i == 0 || (i < MOST_WARM_UPS && now() - start < seconds); i++)
        quickest = min_real(quickest, time_calls(operands, 1));
    int64_t calls = operands_change(operands) ? 1 : (int64_t)(SHORTEST_SAMPLE / quickest) + 1;
    int count = 0;
    start = now();
    do
        samples[count++] = time_calls(operands, calls);
    while (count < MOST_SAMPLES && (now() - start < seconds || (count < 3 && samples[0] < LONG_CALL)));
    return median_of(samples, count);
}

static void measure_workload(const struct sitting *sitting, const struct workload *workload,
                             struct measurement *result) {
    struct operands operands;
    double seconds = sitting->contest->seconds;
    if (!operands_create(&operands, workload, sitting->library))
        result->verdict = VERDICT_MISSING;
    else {
        double median = seconds > 0 ? median_time(&operands, seconds) : 0;
        double last =
            sitting->read_counters || median == 0 ? time_and_attribute(sitting, &operands, result) : 0;
        result->seconds = median > 0 ? median : last;
        result->verdict = operands_fault(&operands) ? VERDICT_WRONG : VERDICT_RIGHT;
    }
    operands_destroy(&operands);
}

/* `auto` starts a GPU only after enough work, and the figures are to be those of a program past that point.
 */
static void prime(const struct sitting *sitting, const char *text) {
    struct workload workload = workload_parse(text);
    struct operands operands;
    struct measurement result = {.reason = "not_started"};
    bool usable = operands_create(&operands, &workload, sitting->library);
    for (double start = now();
         usable && now() - start < LONGEST_PRIMING &&
         (strcmp(result.reason, "not_started") == 0 || strcmp(result.reason, "starting") == 0);)
        time_and_attribute(sitting, &operands, &result);
    operands_destroy(&operands);
}

/* The library says what is wrong with a name. */
static void choose_backend(const struct sitting *sitting) {
    if (sitting->set_backend && sitting->set_backend(sitting->contender->target) != 0)
        exit(EXIT_FAILURE);
}

static void open_contender(struct sitting *sitting) {
    const struct contender *contender = sitting->contender;
    bool ours = contender->kind == CONTENDER_GPUBLAS;
    if (contender->devices)
        setenv("GPUBLAS_DEVICE", contender->devices, true);
    sitting->library = dlopen(ours ? library_path() : contender->target, RTLD_NOW | RTLD_LOCAL);
    if (!sitting->library)
        die(EXIT_FAILURE, "%s", dlerror());
    sitting->read_counters = dlsym(sitting->library, "gpublas_read_counters");
    sitting->set_backend = ours ? dlsym(sitting->library, "gpublas_set_backend") : NULL;
    choose_backend(sitting);
    const char *backend = contender->target ? contender->target : getenv("GPUBLAS_BACKEND");
    if (!ours || (backend && *backend && !strcasestr(backend, "auto")))
        return;
    bool has_lapack = false;
    for (int i = 0; i < sitting->contest->workload_count; i++)
        has_lapack |= sitting->contest->workloads[i].routine->family == FAMILY_LAPACK;
    prime(sitting, has_lapack ? "dpotrf:4096" : "dgemm:2048");
}

static bool is_resident(const struct contender *contender) {
    return contender->kind == CONTENDER_KERNEL || contender->kind == CONTENDER_FLOOR;
}

static struct measurement take_turn(struct sitting *sitting, int index) {
    const struct contest *contest = sitting->contest;
    const struct workload *workload = &contest->workloads[index];
    struct measurement result = {0};
    choose_backend(sitting);
    show_progress("%s: %s (%d of %d)", sitting->contender->label, workload->text, index + 1,
                  contest->workload_count);
    if (is_resident(sitting->contender))
        plugin_device_measure(&sitting->device, workload, contest->seconds,
                              sitting->contender->kind == CONTENDER_FLOOR, &result);
    else
        measure_workload(sitting, workload, &result);
    return result;
}

/* One bad verdict outweighs any good ones. */
static bool replaces(const struct measurement *next, const struct measurement *kept) {
    return next->verdict == kept->verdict ? next->seconds < kept->seconds : next->verdict < kept->verdict;
}

/* More turns would take long, and change no comparison. */
static bool is_far_behind(const struct measurement *kept, int count, int contender) {
    for (int other = 0; other < count; other++)
        if (kept[other].verdict == VERDICT_RIGHT && kept[contender].seconds > 3 * kept[other].seconds)
            return true;
    return false;
}

/* The order reverses each time, since a contender may leave the next one spinning threads or a hot GPU. */
static void take_turns(const struct group *group, int index) {
    struct measurement kept[MOST_CONTENDERS];
    for (int turn = 0; turn < max_int(group->sittings->contest->turns, 1); turn++)
        for (int place = 0; place < group->count; place++) {
            int c = turn % 2 ? group->count - 1 - place : place;
            if (turn >= 2 && is_far_behind(kept, group->count, c))
                continue;
            struct measurement next = take_turn(&group->sittings[c], index);
            if (turn == 0 || replaces(&next, &kept[c]))
                kept[c] = next;
        }
    for (int c = 0; c < group->count; c++)
        group->sittings[c].results[index] = kept[c];
}

static void run_group(void *context) {
    const struct group *group = context;
    for (struct sitting *sitting = group->sittings; sitting < group->sittings + group->count; sitting++) {
        show_progress("%s: starting", sitting->contender->label);
        if (is_resident(sitting->contender))
            plugin_device_open(&sitting->device, sitting->contender->target);
        else
            open_contender(sitting);
    }
    for (int i = 0; i < group->sittings->contest->workload_count; i++)
        take_turns(group, i);
}

const struct measurement *measure(const struct contest *contest) {
    struct measurement *results =
        shared_memory(sizeof *results * contest->contender_count * contest->workload_count);
    struct sitting sittings[MOST_CONTENDERS];
    for (int c = 0; c < contest->contender_count; c++)
        sittings[c] = (struct sitting){.contest = contest,
                                       .contender = &contest->contenders[c],
                                       .results = &results[c * contest->workload_count]};
    int together = contest->turns ? contest->contender_count : 1;
    for (int c = 0; c < contest->contender_count; c += together) {
        const char *ending = in_child(run_group, &(struct group){&sittings[c], together});
        show_progress(NULL);
        if (ending)
            fprintf(stderr, "gpublas: %s did not finish: %s\n",
                    together > 1 ? "the libraries" : contest->contenders[c].label, ending);
    }
    return results;
}
