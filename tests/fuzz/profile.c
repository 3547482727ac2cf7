/* A profile file. A refused one leaves nothing, and an accepted one survives being written and read again. */
#include "base/profile.h"

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static bool read_from(const void *text, size_t size, struct profile *profile) {
    char problem[128];
    FILE *in = fmemopen((void *)text, size, "r");
    bool accepted = profile_read(in, profile, problem, sizeof problem);
    fclose(in);
    assert(accepted || profile->count == 0);
    return accepted;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static struct profile first, second;
    if (size == 0 || !read_from(data, size, &first))
        return 0;
    char *text;
    FILE *out = open_memstream(&text, &size);
    profile_write(out, &first);
    fclose(out);
    bool accepted = read_from(text, size, &second);
    assert(accepted && second.count == first.count);
    for (const struct profile_entry *entry = first.entries; entry < first.entries + first.count; entry++) {
        const char *value = profile_get(&second, entry->section, entry->key);
        assert(value && strcmp(value, entry->value) == 0);
    }
    free(text);
    return 0;
}
