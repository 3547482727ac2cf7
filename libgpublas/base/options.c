#include "base/options.h"

#include "base/text.h"
#include "base/util.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#define PREFIX "GPUBLAS_"

static bool parse_backend(char *text, struct options *options) {
    options->backend = text;
    return true;
}

static bool parse_min_size(char *text, struct options *options) {
    return text_to_integer(text, 0, INT32_MAX, &options->min_size);
}

static bool parse_devices(char *text, struct options *options) {
    int devices[MOST_DEVICES], count = 0;
    unsigned seen = 0;
    for (char *rest, *item = strtok_r(text, ", \t", &rest); item; item = strtok_r(NULL, ", \t", &rest)) {
        int64_t index;
        if (!text_to_integer(item, 0, MOST_DEVICES - 1, &index))
            return false;
        if (!(seen & 1U << index))
            devices[count++] = (int)index;
        seen |= 1U << index;
    }
    memcpy(options->devices, devices, count * sizeof *devices);
    options->device_count = count;
    return count > 0;
}

static bool parse_device_memory(char *text, struct options *options) {
    int64_t bytes;
    if (!text_to_bytes(text, &bytes) || bytes < MIB)
        return false;
    options->device_memory = bytes;
    return true;
}

static bool parse_threads(char *text, struct options *options) {
    return text_to_integer(text, 1, MOST_THREADS, &options->threads);
}

static bool parse_cpu_library(char *text, struct options *options) {
    if (*text != '/' && strchr(text, '/'))
        return false;
    options->cpu_library = text;
    return true;
}

static bool parse_plugin_path(char *text, struct options *options) {
    options->plugin_path = text;
    return true;
}

static bool parse_log(char *text, struct options *options) {
    static const char *const names[] = {[LOG_OFF] = "off", [LOG_WARN] = "warn", [LOG_CALLS] = "calls"};
    for (int level = 0; level < COUNT_OF(names); level++)
        if (strcmp(text_lower(text), names[level]) == 0) {
            options->log = level;
            return true;
        }
    return false;
}

static bool make_absolute(const char *path, char **absolute) {
    char *folder = *path == '/' ? NULL : getcwd(NULL, 0);
    if (asprintf(absolute, "%s%s%s", folder ? folder : "", folder ? "/" : "", path) < 0)
        *absolute = NULL;
    free(folder);
    return *absolute;
}

static bool parse_report(char *text, struct options *options) {
    options->report_to_stderr = strcasecmp(text, "stderr") == 0;
    return options->report_to_stderr || make_absolute(text, &options->report_path);
}

static bool parse_trace(char *text, struct options *options) {
    return make_absolute(text, &options->trace_path);
}

const struct option_row option_table[] = {
    {PREFIX "BACKEND", "auto, host or a plugin's name, with exceptions by routine as in cublas,sdot=host",
     "auto", "Where calls go. A name sends every caught call there, whatever its size.", parse_backend},
    {PREFIX "MIN_SIZE", "a whole number from 0 to 2147483647", "the cost model decides",
     "Offload calls with the flops of an n by n by n gemm or more, and no others.", parse_min_size},
    {PREFIX "DEVICE", "an index from 0 to 15, or a list such as 0,2", "all GPUs, or one for each MPI rank",
     "The devices to use, numbered as gpublas info shows.", parse_devices},
    {PREFIX "DEVICE_MEMORY", "a size of 1M or more, such as 512M or 4G", "a quarter of the device's memory",
     "The most memory that operands take on each device.", parse_device_memory},
    {PREFIX "THREADS", "a whole number from 1 to 256", "the usable cores, at most 32",
     "Threads that work on a call, the caller included.", parse_threads},
    {PREFIX "CPU_LIBRARY", "an absolute path, or a name such as libblis.so.4", "OpenBLAS",
     "The BLAS library that the openblas plugin loads.", parse_cpu_library},
    {PREFIX "PLUGIN_PATH", "absolute folders, separated by colons", "none",
     "Folders to search for plugins before the installed one.", parse_plugin_path},
    {PREFIX "LOG", "off, warn or calls", "warn",
     "What is printed on stderr; calls adds a line for each call.", parse_log},
    {PREFIX "REPORT", "stderr or a path", "no report",
     "At exit, print a table of the calls, or append it to a file as one line of JSON.", parse_report},
    {PREFIX "TRACE", "a path", "no trace",
     "Add a timeline of packing, transfers and kernels to a file that Perfetto opens.", parse_trace},
    {0},
};

static struct options current = {.min_size = NO_MIN_SIZE, .log = LOG_WARN};
static char *kept_texts[COUNT_OF(option_table)];

static void warn_of_unknown_names(void) {
    char known[256] = "";
    for (const struct option_row *row = option_table; row->name; row++)
        text_append(known, sizeof known, " %s", row->name);
    for (char **variable = environ; variable && *variable; variable++) {
        int length = (int)strcspn(*variable, "=");
        const struct option_row *row = option_table;
        while (row->name && (strncmp(row->name, *variable, length) != 0 || row->name[length]))
            row++;
        if (!row->name && strncasecmp(*variable, PREFIX, strlen(PREFIX)) == 0)
            log_warning("ignoring %.*s; the variables are:%s", length, *variable, known);
    }
}

static void read_environment(void) {
    bool refused[COUNT_OF(option_table)] = {false};
    for (int i = 0; option_table[i].name; i++) {
        const char *value = secure_getenv(option_table[i].name);
        kept_texts[i] = value ? strdup(value) : NULL;
        char *text = kept_texts[i] ? text_trim(kept_texts[i]) : "";
        refused[i] = *text && !option_table[i].parse(text, &current);
    }
    log_set_level(current.log);
    for (int i = 0; option_table[i].name; i++)
        if (refused[i])
            log_warning("ignoring %s=%.200s; expected %s", option_table[i].name,
                        secure_getenv(option_table[i].name), option_table[i].values);
    if (!getauxval(AT_SECURE))
        warn_of_unknown_names();
}

const struct options *options(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_environment);
    return &current;
}
