/* gpublas tune */
#include "backends/device.h"
#include "backends/plugins.h"
#include "base/cpu_budget.h"
#include "base/profile.h"
#include "base/text.h"
#include "shared/child.h"
#include "shared/survey.h"
#include "shared/verb.h"
#include "timing/measure.h"
#include "timing/search.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct tuning {
    const char *plugin;
    double seconds, start_seconds;
    struct profile_name section;
    struct finding findings[GPUBLAS_TYPES];
};

static struct profile updated;

static void set_text(const char *section, const char *key, const char *text) {
    if (!profile_set(&updated, section, key, text))
        die(EXIT_FAILURE, "the profile is full; delete it and tune again");
}

static void set_number(const char *section, const char *key, double value) {
    char text[32];
    snprintf(text, sizeof text, "%.0f", min_real(max_real(value, 1), INT32_MAX));
    set_text(section, key, text);
}

static void tune_host(void) {
    struct workload workload = workload_parse("dgemm:2048");
    const struct measurement *result = measure(
        &(struct contest){{{CONTENDER_GPUBLAS, "host", "host", NULL}}, &workload, 1, 1, .seconds = 0.5});
    if (result->verdict != VERDICT_RIGHT)
        return;
    double flops = workload_work(&workload).flops / result->seconds;
    printf("%-9s dgemm %8.0f GFLOP/s on %d cores (%s)\n", "host", flops / 1e9, cpu_budget().cores,
           result->device);
    set_number("host", "dgemm_mflops_per_core", flops / 1e6 / cpu_budget().cores);
}

static void search_device(void *context) {
    struct tuning *tuning = context;
    struct plugin_device opened;
    /* The search starts from the defaults, not from an earlier one's result. */
    setenv("XDG_CONFIG_HOME", "/dev/null", true);
    double start = now();
    plugin_device_open(&opened, tuning->plugin);
    tuning->start_seconds = now() - start;
    tuning->section = device_profile_section(opened.device->backend, &opened.device->listed.info);
    for (gpublas_type type = 0; type < GPUBLAS_TYPES; type++)
        if (opened.device->listed.info.flops[type] > 0)
            tuning->findings[type] =
                search_parameters(&opened, type, (start + tuning->seconds - now()) / (GPUBLAS_TYPES - type));
}

static void record(const struct tuning *tuning, gpublas_type type) {
    const struct finding *finding = &tuning->findings[type];
    struct profile_name key = profile_key(type, "parameters");
    printf("%-9s %cgemm %8.0f GFLOP/s at n = %" PRId64 "; %d tried, %d wrong; ", tuning->plugin,
           type_letter(type), finding->best_flops / 1e9, finding->size, finding->tried, finding->wrong);
    if (*finding->parameters)
        printf("the default gave %.0f\n", finding->default_flops / 1e9);
    else
        puts("the default stays");
    set_number(tuning->section.text, profile_key(type, "mflops").text, finding->best_flops / 1e6);
    if (*finding->parameters)
        set_text(tuning->section.text, key.text, finding->parameters);
    else
        profile_remove(&updated, tuning->section.text, key.text);
}

static bool tune_plugin(const struct survey *survey, double seconds, bool is_first) {
    struct tuning *tuning = shared_memory(sizeof *tuning);
    *tuning = (struct tuning){.plugin = survey->backend->name, .seconds = seconds};
    const char *ending = in_child(search_device, tuning);
    show_progress(NULL);
    if (ending)
        fprintf(stderr, "gpublas: tuning %s stopped early: %s\n", tuning->plugin, ending);
    for (gpublas_type type = 0; type < GPUBLAS_TYPES; type++)
        if (tuning->findings[type].best_flops > 0)
            record(tuning, type);
    if (is_first && survey->devices[0].info.is_gpu && !ending)
        set_number("host", "device_start_ms", 1e3 * tuning->start_seconds);
    return !ending;
}

/* What is stored for other devices stays, so a profile that cannot be read is not overwritten. */
static void load_profile(const char *path) {
    char problem[128];
    FILE *in = fopen(path, "r");
    if (!in && errno != ENOENT)
        die(EXIT_FAILURE, "%s: %s", path, strerror(errno));
    if (in && !profile_read(in, &updated, problem, sizeof problem))
        die(EXIT_FAILURE, "%s: %s; correct or delete it", path, problem);
    if (in)
        fclose(in);
}

/* Before the search, so that a folder which cannot be written costs no minute. */
static void make_folders(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if ((mkdir(path, 0700) != 0 && errno != EEXIST) ||
            (!strchr(slash + 1, '/') && access(path, W_OK) != 0))
            die(EXIT_FAILURE, "cannot write to %s: %s", path, strerror(errno));
        *slash = '/';
    }
}

static void save_profile(const char *path) {
    char temporary[PATH_MAX + 8];
    snprintf(temporary, sizeof temporary, "%s.XXXXXX", path);
    FILE *out = fdopen(mkstemp(temporary), "w");
    if (out)
        profile_write(out, &updated);
    if (!out || fflush(out) != 0 || ferror(out) || fsync(fileno(out)) != 0 || fclose(out) != 0 ||
        rename(temporary, path) != 0) {
        int cause = errno;
        unlink(temporary);
        die(EXIT_FAILURE, "cannot write %s: %s", path, strerror(cause));
    }
    printf("wrote %s\n", path);
}

/* With no names, every plugin that has a GPU. */
static int choose_plugins(char **names, int name_count, struct survey *surveys, int capacity) {
    int count = 0;
    for (int i = 0; count < capacity && (name_count ? i < name_count : backend_at(i) != NULL); i++) {
        struct backend *backend = name_count ? backend_named(names[i]) : backend_at(i);
        if (!backend)
            die(EXIT_USAGE, "'%s' is not a plugin; gpublas info lists them", names[i]);
        struct survey *survey = &surveys[count];
        *survey = survey_of(backend);
        if (name_count && (*survey->cause || !survey->device_count))
            die(EXIT_FAILURE, "cannot tune %s: %s", backend->name,
                *survey->cause ? survey->cause : "it has no devices");
        count += !*survey->cause && survey->device_count && (name_count || survey->devices[0].info.is_gpu);
    }
    return count;
}

static int tune(int argc, char **argv) {
    static const struct option flags[] = {{"seconds", required_argument, NULL, 's'}, {0}};
    static struct survey surveys[8];
    int64_t seconds = 60;
    while (next_option(argc, argv, flags, false) != -1)
        if (!text_to_integer(optarg, 1, 86400, &seconds))
            die(EXIT_USAGE, "--seconds takes a whole number from 1 to 86400");
    char path[PATH_MAX];
    if (!profile_path(path, sizeof path))
        die(EXIT_FAILURE, "there is nowhere to keep a profile; set HOME or XDG_CONFIG_HOME");
    load_profile(path);
    double deadline = now() + (double)seconds;
    int count = choose_plugins(argv + optind, argc - optind, surveys, COUNT_OF(surveys));
    make_folders(path);
    tune_host();
    if (count == 0)
        puts("no plugin has a GPU, so only the host was measured");
    bool finished = true;
    for (int i = 0; i < count; i++)
        finished &= tune_plugin(&surveys[i], (deadline - now()) / (count - i), i == 0 && optind == argc);
    save_profile(path);
    return finished ? EXIT_SUCCESS : EXIT_FAILURE;
}

const struct verb tune_verb = {
    "tune", "measure this machine and search the OpenCL kernels' parameters",
    "usage: gpublas tune [--seconds S] [PLUGIN...]\n\n"
    "Measures the host and each plugin that has a GPU, or those named, and searches their gemm\n"
    "parameters, checking each candidate's result. It tunes a plugin's first device; GPUBLAS_DEVICE\n"
    "chooses another. The profile goes to $XDG_CONFIG_HOME/gpublas/profile, by default under\n"
    "~/.config, and what it holds for other devices stays.\n\n"
    "  --seconds S  take about this long (default 60)\n",
    tune};
