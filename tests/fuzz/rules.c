/* A value of GPUBLAS_BACKEND. A refused one changes nothing, and an accepted one means the same each time. */
#include "route/rules.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    const struct rules *before = rules();
    if (rules_set(text))
        before = rules();
    rules_set(text);
    assert(rules() == before);
    free(text);
    return 0;
}
