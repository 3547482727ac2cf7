/* gpublas info */
#include "backends/plugins.h"
#include "base/cpu_budget.h"
#include "base/profile.h"
#include "base/text.h"
#include "call/element.h"
#include "route/rules.h"
#include "shared/survey.h"
#include "shared/verb.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

static bool serves_auto(const struct survey *survey) {
    return !*survey->cause && (survey->offload_size[GPUBLAS_S] || survey->offload_size[GPUBLAS_D]);
}

static const char *profile_in_use(void) {
    static char path[PATH_MAX];
    return profile()->count && profile_path(path, sizeof path) ? path : NULL;
}

static void print_plugin(const struct survey *survey) {
    printf("%-10s%s%s\n", survey->backend->name,
           *survey->cause     ? "unavailable: "
           : *survey->library ? survey->library
                              : "available",
           survey->cause);
    for (int i = 0; i < survey->device_count; i++) {
        const gpublas_device_info *info = &survey->devices[i].info;
        printf("%10sdevice %d: %s (%s, %.1f GiB%s%s)\n", "", i, info->name,
               info->is_gpu ? "GPU" : "not a GPU", (double)info->memory / (1 << 30),
               info->flops[GPUBLAS_D] > 0 ? "" : ", no double precision",
               survey->devices[i].chosen ? "" : ", not chosen");
    }
    if (survey_remedy(survey))
        printf("%10s%s\n", "", survey_remedy(survey));
}

static void print_sizes(const char *what, const int64_t sizes[GPUBLAS_TYPES]) {
    printf("  %-34s", what);
    for (gpublas_type type = 0; type < GPUBLAS_TYPES; type++)
        if (sizes[type])
            printf(" %cgemm %-6" PRId64, type_letter(type), sizes[type]);
        else
            printf(" %cgemm never ", type_letter(type));
    putchar('\n');
}

static void print_text(void) {
    printf("%s, %s\n\n", PACKAGE_STRING, library_path());
    struct survey automatic = {0};
    for (int i = 0; backend_at(i); i++) {
        struct survey survey = survey_of(backend_at(i));
        print_plugin(&survey);
        if (!automatic.backend && serves_auto(&survey))
            automatic = survey;
    }
    if (automatic.backend) {
        printf("\nauto uses %s. Until it has timed the program's calls, it goes by these sizes n:\n",
               automatic.backend->name);
        print_sizes("a running GPU takes calls from", automatic.offload_size);
        print_sizes("a single call starts the GPU from", automatic.start_size);
    } else
        puts("\nauto has no GPU to use: calls stay on the CPU.");
    printf("\nthreads: %d\nprofile: %s\n\n", cpu_budget().threads,
           profile_in_use() ? profile_in_use() : "none; gpublas tune writes one");
    for (const struct option_row *row = option_table; row->name; row++) {
        const char *value = getenv(row->name);
        printf("%-23s%s%s\n", row->name,
               value && *value ? "= " : "unset: ", value && *value ? value : row->when_unset);
    }
}

static void print_field(const char *before, const char *name, const char *text) {
    printf("%s\"%s\": ", before, name);
    if (text && *text)
        text_write_json(stdout, text);
    else
        fputs("null", stdout);
}

static void print_json_sizes(const char *name, const int64_t sizes[GPUBLAS_TYPES]) {
    printf(", \"%s\": {", name);
    for (gpublas_type type = 0, count = 0; type < GPUBLAS_TYPES; type++)
        if (sizes[type])
            printf("%s\"%cgemm\": %" PRId64, count++ ? ", " : "", type_letter(type), sizes[type]);
    putchar('}');
}

static void print_json_plugin(const struct survey *survey) {
    print_field("\n    {", "name", survey->backend->name);
    printf(", \"available\": %s, \"lapack\": %s", *survey->cause ? "false" : "true",
           survey->has_lapack ? "true" : "false");
    print_field(", ", "path", survey->backend->path);
    print_field(", ", "cause", survey->cause);
    print_field(", ", "remedy", survey_remedy(survey));
    print_field(", ", "library", survey->library);
    print_json_sizes("offload_size", survey->offload_size);
    print_json_sizes("start_size", survey->start_size);
    fputs(", \"devices\": [", stdout);
    for (int i = 0; i < survey->device_count; i++) {
        const gpublas_device_info *info = &survey->devices[i].info;
        print_field(i ? ", {" : "{", "name", info->name);
        printf(", \"index\": %d, \"gpu\": %s, \"memory\": %zu, \"chosen\": %s}", i,
               info->is_gpu ? "true" : "false", info->memory, survey->devices[i].chosen ? "true" : "false");
    }
    fputs("]}", stdout);
}

static void print_json(void) {
    print_field("{\n  ", "version", PACKAGE_VERSION);
    print_field(",\n  ", "library", library_path());
    print_field(",\n  ", "profile", profile_in_use());
    printf(",\n  \"threads\": %d,\n  \"plugins\": [", cpu_budget().threads);
    const char *automatic = NULL;
    for (int i = 0; backend_at(i); i++) {
        struct survey survey = survey_of(backend_at(i));
        fputs(i ? "," : "", stdout);
        print_json_plugin(&survey);
        if (!automatic && serves_auto(&survey))
            automatic = survey.backend->name;
    }
    print_field("\n  ],\n  ", "auto", automatic);
    fputs(",\n  \"settings\": [", stdout);
    for (const struct option_row *row = option_table; row->name; row++) {
        print_field(row == option_table ? "\n    {" : ",\n    {", "name", row->name);
        print_field(", ", "value", getenv(row->name));
        print_field(", ", "values", row->values);
        print_field(", ", "when_unset", row->when_unset);
        print_field(", ", "meaning", row->meaning);
        putchar('}');
    }
    puts("\n  ]\n}");
}

static int info(int argc, char **argv) {
    static const struct option flags[] = {{"json", no_argument, NULL, 'j'}, {0}};
    bool json = false;
    while (next_option(argc, argv, flags, false) != -1)
        json = true;
    if (optind < argc)
        die(EXIT_USAGE, "info takes no arguments; see gpublas info --help");
    /* Read before any child is, so that each warning shows once. */
    rules();
    profile();
    (json ? print_json : print_text)();
    return EXIT_SUCCESS;
}

const struct verb info_verb = {
    "info", "show plugins, devices and settings, and why a GPU is not used",
    "usage: gpublas info [--json]\n\n"
    "Shows each plugin with its devices, or why it cannot run and what to do about it;\n"
    "the sizes at which offload begins; and the GPUBLAS_* settings.\n\n"
    "  --json  machine-readable output\n",
    info};
