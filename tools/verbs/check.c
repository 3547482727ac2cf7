/* gpublas check */
#include "backends/plugins.h"
#include "shared/survey.h"
#include "shared/verb.h"
#include "timing/measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const cases[] = {"sgemm:301x203x157:pad=3,beta=2",
                                    "dgemm:203x301x157:transa=T,beta=1",
                                    "cgemm:67x45x131:transb=C",
                                    "zgemm:45x67x131:transa=C,transb=T",
                                    "ssymm:150x70:side=R",
                                    "dsyrk:210x90:uplo=U",
                                    "strsm:200x130:transa=T",
                                    "dtrmm:130x200:side=R,diag=U",
                                    "sdot:100003",
                                    "sgemm_batch_strided:13x7x5:batch=300",
                                    "dgesv:200x3",
                                    "spotrf:200"};

static bool applies(const struct survey *survey, const gpublas_device_info *info,
                    const struct workload *workload) {
    return (survey->has_lapack || workload->routine->family != FAMILY_LAPACK) &&
           (!info || info->flops[workload->op.type] > 0);
}

/* `device` is -1 for a CPU plugin. A right answer from the host, after a silent fallback, is a failure too.
 */
static bool check_device(const struct survey *survey, int device) {
    const gpublas_device_info *info = device < 0 ? NULL : &survey->devices[device].info;
    const char *name = survey->backend->name;
    struct workload workloads[COUNT_OF(cases)];
    int count = 0, passed = 0;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        workloads[count] = workload_parse(cases[i]);
        count += applies(survey, info, &workloads[count]);
    }
    char index[16];
    snprintf(index, sizeof index, "%d", device);
    const struct measurement *results = measure(&(struct contest){
        {{CONTENDER_GPUBLAS, name, name, info ? index : NULL}}, workloads, 1, count, .seconds = 0});
    for (int i = 0; i < count; i++)
        if (results[i].verdict != VERDICT_RIGHT)
            printf("%-10s%s: %s\n", name, workloads[i].text,
                   results[i].verdict == VERDICT_WRONG ? "wrong result" : "did not finish");
        else if (strcmp(results[i].backend, name) != 0)
            printf("%-10s%s: done by %s instead (%s)\n", name, workloads[i].text, results[i].backend,
                   results[i].reason);
        else
            passed++;
    printf("%-10s%s: %s, %d of %d cases right\n", name, info ? info->name : survey->library,
           passed == count ? "ok" : "FAILED", passed, count);
    return passed == count;
}

/* Returns the number of failures. A plugin that cannot run is one only if it was asked for. */
static int check_backend(struct backend *backend, bool asked_for) {
    struct survey survey = survey_of(backend);
    if (*survey.cause) {
        printf("%-10s%s: %s\n", backend->name, asked_for ? "FAILED" : "skipped", survey.cause);
        return asked_for;
    }
    int failures = 0;
    for (int device = survey.device_count ? 0 : -1; device < survey.device_count; device++)
        if (device < 0 || survey.devices[device].chosen || !options()->device_count)
            failures += !check_device(&survey, device);
    return failures;
}

static int check(int argc, char **argv) {
    next_option(argc, argv, (const struct option[]){{0}}, false);
    unsetenv("GPUBLAS_MIN_SIZE");
    for (int i = optind; i < argc; i++)
        if (!backend_named(argv[i]))
            die(EXIT_USAGE, "'%s' is not a plugin; gpublas info lists them", argv[i]);
    int failures = 0;
    for (int i = optind; i < argc; i++)
        failures += check_backend(backend_named(argv[i]), true);
    for (int i = 0; optind == argc && backend_at(i); i++)
        failures += check_backend(backend_at(i), false);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}

const struct verb check_verb = {
    "check", "run a quick self-test on each device",
    "usage: gpublas check [PLUGIN...]\n\n"
    "Makes a dozen calls on each device of each plugin, and checks the results and who computed them.\n"
    "Exits with 1 if a device fails, or if a plugin that was named cannot run.\n",
    check};
