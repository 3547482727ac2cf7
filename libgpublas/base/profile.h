/* The machine profile that `gpublas tune` stores: settings in sections, as text. */
#ifndef GPUBLAS_BASE_PROFILE_H
#define GPUBLAS_BASE_PROFILE_H

#include <stdbool.h>
#include <stdio.h>

enum { PROFILE_VERSION = 1, MOST_PROFILE_ENTRIES = 256 };

struct profile {
    int count;
    struct profile_entry {
        char section[192], key[64], value[256];
    } entries[MOST_PROFILE_ENTRIES];
};

/* The stored profile, read on first use. Empty if there is none or it cannot be used. */
const struct profile *profile(void);

/* False when neither XDG_CONFIG_HOME nor HOME gives a folder. */
bool profile_path(char *path, size_t size);

/* On failure, leaves the profile empty and describes the first problem. */
bool profile_read(FILE *in, struct profile *profile, char *problem, size_t size);
void profile_write(FILE *out, const struct profile *profile);

/* Letter case does not matter in sections and keys. NULL when absent. */
const char *profile_get(const struct profile *profile, const char *section, const char *key);

/* A positive number, or `otherwise`. */
double profile_number(const char *section, const char *key, double otherwise);

/* Fails when the profile is full or a text is too long. */
bool profile_set(struct profile *profile, const char *section, const char *key, const char *value);
void profile_remove(struct profile *profile, const char *section, const char *key);

#endif
