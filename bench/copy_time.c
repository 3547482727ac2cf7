/* copy_time BYTES: the seconds that gpublas's threads need just to copy a square gemm's operands, each of
 * this size, into and out of a small ring, with no device behind it. */
#include "base/copy.h"
#include "base/options.h"
#include "base/pool.h"
#include "base/text.h"
#include "base/util.h"

#include <stdlib.h>
#include <string.h>

enum { CHUNK = 256 << 10, RING_CHUNKS = 256, RUNS = 6 };

struct copying {
    char *operands, *ring;
    int64_t chunks; /* in one operand */
    copy_function *pack;
};

static void touch_chunk(void *context, int64_t index) {
    const struct copying *copying = context;
    memset(copying->operands + index * CHUNK, 1, CHUNK);
}

static void copy_chunk(void *context, int64_t index) {
    const struct copying *copying = context;
    char *operand = copying->operands + index * CHUNK, *slot = copying->ring + index % RING_CHUNKS * CHUNK;
    if (index < 2 * copying->chunks)
        copying->pack(slot, CHUNK, operand, CHUNK, CHUNK, 1);
    else
        copy_streaming(operand, CHUNK, slot, CHUNK, CHUNK, 1);
    copy_fence();
}

int main(int argc, char **argv) {
    int64_t bytes;
    if (argc != 2 || !text_to_bytes(argv[1], &bytes) || bytes < CHUNK)
        return fputs("usage: copy_time BYTES\n", stderr), EXIT_FAILURE;
    char *memory = malloc(3 * bytes + RING_CHUNKS * CHUNK);
    if (!memory)
        return fputs("out of memory\n", stderr), EXIT_FAILURE;
    struct copying copying = {memory, memory + 3 * bytes, bytes / CHUNK, NULL};
    pool_for(MOST_THREADS, 3 * copying.chunks, touch_chunk, &copying);
    double best = 1e9;
    for (int run = 0; run < RUNS; run++) {
        copying.pack = run % 2 ? copy_cached : copy_streaming;
        double start = now();
        pool_for(MOST_THREADS, 3 * copying.chunks, copy_chunk, &copying);
        best = min_real(best, now() - start);
    }
    free(memory);
    printf("%g\n", best);
    return EXIT_SUCCESS;
}
