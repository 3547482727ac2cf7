#include "base/profile.h"

#include "base/log.h"
#include "base/text.h"
#include "base/util.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

bool profile_path(char *path, size_t size) {
    const char *config = secure_getenv("XDG_CONFIG_HOME"), *home = secure_getenv("HOME");
    if (config && *config == '/')
        return snprintf(path, size, "%s/gpublas/profile", config) < (int)size;
    return home && *home == '/' && snprintf(path, size, "%s/.config/gpublas/profile", home) < (int)size;
}

static int find(const struct profile *profile, const char *section, const char *key) {
    int i = 0;
    while (i < profile->count && (strcasecmp(profile->entries[i].section, section) != 0 ||
                                  strcasecmp(profile->entries[i].key, key) != 0))
        i++;
    return i;
}

const char *profile_get(const struct profile *profile, const char *section, const char *key) {
    int i = find(profile, section, key);
    return i < profile->count ? profile->entries[i].value : NULL;
}

double profile_number(const char *section, const char *key, double otherwise) {
    const char *text = profile_get(profile(), section, key);
    int64_t number;
    if (text && text_to_integer(text, 1, INT32_MAX, &number))
        return (double)number;
    if (text)
        log_warning("ignoring %s = %s in the profile; expected a positive whole number", key, text);
    return otherwise;
}

bool profile_set(struct profile *profile, const char *section, const char *key, const char *value) {
    struct profile_entry entry;
    int i = find(profile, section, key);
    if (i == MOST_PROFILE_ENTRIES ||
        snprintf(entry.section, sizeof entry.section, "%s", section) >= (int)sizeof entry.section ||
        snprintf(entry.key, sizeof entry.key, "%s", key) >= (int)sizeof entry.key ||
        snprintf(entry.value, sizeof entry.value, "%s", value) >= (int)sizeof entry.value)
        return false;
    profile->entries[i] = entry;
    profile->count = (int)max_int(profile->count, i + 1);
    return true;
}

void profile_remove(struct profile *profile, const char *section, const char *key) {
    int i = find(profile, section, key);
    if (i < profile->count)
        memmove(&profile->entries[i], &profile->entries[i + 1],
                (--profile->count - i) * sizeof *profile->entries);
}

struct reader {
    struct profile *profile;
    char section[512];
    int64_t version;
};

/* A device's name may hold the marks, so a section's comment begins after its last bracket. */
static char *without_comment(char *line) {
    char *rest = line;
    for (char *c = line; *line == '[' && *c && !(rest > line && strchr("#;", *c)); c++)
        rest = *c == ']' ? c : strchr(" \t", *c) ? rest : line;
    rest[strcspn(rest, "#;")] = '\0';
    return text_trim(line);
}

/* Returns what is wrong with the line, or NULL. */
static const char *read_line(struct reader *reader, char *line) {
    if (strchr(line, '\r'))
        return "lines must end in LF or CR LF, not in CR alone";
    size_t length = strlen(without_comment(line));
    if (length == 0)
        return NULL;
    if (*line == '[' && line[length - 1] == ']') {
        line[length - 1] = '\0';
        snprintf(reader->section, sizeof reader->section, "%s", text_trim(line + 1));
        return NULL;
    }
    char *value = line, *key = text_trim(strsep(&value, "="));
    if (!value || !*key)
        return "expected [section] or name = value";
    if (!*reader->section && strcasecmp(key, "version") == 0)
        return text_to_integer(value, 1, PROFILE_VERSION, &reader->version)
                   ? NULL
                   : "this gpublas does not know that version";
    if (!reader->version || !*reader->section)
        return "expected a version line and then a [section] first";
    return profile_set(reader->profile, reader->section, key, text_trim(value))
               ? NULL
               : "past the limit of 256 settings, or of 255 bytes in a value";
}

bool profile_read(FILE *in, struct profile *profile, char *problem, size_t size) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    struct reader reader = {.profile = profile};
    char line[sizeof reader.section];
    profile->count = 0;
    for (int number = 1; fgets(line, sizeof line, in); number++) {
        size_t skip = number == 1 && strncmp(line, byte_order_mark, 3) == 0 ? 3 : 0;
        const char *fault = !strchr(line, '\n') && !feof(in) ? "longer than 510 bytes, or not UTF-8 text"
                                                             : read_line(&reader, text_trim(line + skip));
        if (fault) {
            snprintf(problem, size, "line %d: %s", number, fault);
            profile->count = 0;
            return false;
        }
    }
    return true;
}

static int first_in_section(const struct profile *profile, const char *section) {
    int i = 0;
    while (strcasecmp(profile->entries[i].section, section) != 0)
        i++;
    return i;
}

void profile_write(FILE *out, const struct profile *profile) {
    fprintf(out, "# Written by gpublas tune. Delete this file to return to the defaults.\nversion = %d\n",
            PROFILE_VERSION);
    for (int first = 0; first < profile->count; first++) {
        const char *section = profile->entries[first].section;
        if (first_in_section(profile, section) != first)
            continue;
        fprintf(out, "\n[%s]\n", section);
        for (int i = first; i < profile->count; i++)
            if (strcasecmp(profile->entries[i].section, section) == 0)
                fprintf(out, "%s = %s\n", profile->entries[i].key, profile->entries[i].value);
    }
}

static struct profile stored;

static bool is_known(const struct profile_entry *entry) {
    if (strcasecmp(entry->section, "host") == 0)
        return strcasecmp(entry->key, "dgemm_mflops_per_core") == 0 ||
               strcasecmp(entry->key, "device_start_ms") == 0 ||
               strcasecmp(entry->key, "device_idle_ms") == 0;
    return strchr(entry->section, ' ') && strchr("sdczSDCZ", *entry->key) &&
           (strcasecmp(entry->key + 1, "gemm_mflops") == 0 ||
            strcasecmp(entry->key + 1, "gemm_parameters") == 0);
}

static void load(void) {
    char path[PATH_MAX], problem[128];
    if (!profile_path(path, sizeof path))
        return;
    FILE *in = fopen(path, "re");
    if (!in) {
        if (errno != ENOENT && errno != ENOTDIR)
            log_warning("ignoring %s: %s", path, strerror(errno));
        return;
    }
    if (!profile_read(in, &stored, problem, sizeof problem))
        log_warning("ignoring %s: %s", path, problem);
    fclose(in);
    for (const struct profile_entry *entry = stored.entries; entry < stored.entries + stored.count; entry++)
        if (!is_known(entry))
            log_warning("ignoring %s in the profile's [%s]; [host] has dgemm_mflops_per_core, "
                        "device_start_ms and device_idle_ms, "
                        "and [PLUGIN DEVICE] has ?gemm_mflops and ?gemm_parameters",
                        entry->key, entry->section);
}

const struct profile *profile(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return &stored;
}
