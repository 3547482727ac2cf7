/* The first byte picks a variable, and the rest is its value. What is accepted must be in range. */
#include "base/options.h"
#include "base/text.h"
#include "base/util.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    int rows = 0;
    while (option_table[rows].name)
        rows++;
    if (size < 2 || rows == 0)
        return 0;
    char *copy = strndup((const char *)data + 1, size - 1), *text = text_trim(copy);
    struct options parsed = {0};
    bool accepted = *text && option_table[*data % rows].parse(text, &parsed);
    assert(accepted || !(parsed.min_size || parsed.device_count || parsed.device_memory || parsed.threads));
    assert(parsed.min_size >= 0 && parsed.threads >= 0 && parsed.threads <= MOST_THREADS);
    assert(parsed.device_memory == 0 || parsed.device_memory >= MIB);
    assert(parsed.device_count <= MOST_DEVICES);
    for (int i = 0; i < parsed.device_count; i++)
        assert(parsed.devices[i] >= 0 && parsed.devices[i] < MOST_DEVICES);
    free(parsed.report_path);
    free(parsed.trace_path);
    free(copy);
    return 0;
}
