#include "report/trace.h"

#include "base/lock.h"
#include "base/options.h"
#include "base/util.h"
#include "report/shared_file.h"

#include <gpublas/plugin.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Above every thread id. */
enum { FIRST_QUEUE_TRACK = 1 << 23 };

static struct lock lock;
static struct span {
    const char *name;
    int track;
    int64_t start, end; /* nanoseconds */
} spans[1 << 16];
static int span_count;
static bool track_is_named[MOST_DEVICES * GPUBLAS_QUEUES];

static void forget_spans(void) {

    span_count = 0;
}

__attribute__((constructor)) static void prepare_for_fork(void) {
    pthread_atfork(NULL, NULL, forget_spans);
}

double trace_clock(void) {
    return options()->trace_path ? now() : 0;
}

int trace_queue_track(int device, int queue) {
    return FIRST_QUEUE_TRACK + device * GPUBLAS_QUEUES + queue;
}

static void write_span(FILE *out, const struct span *span, int pid) {
    static const char *const queues[] = {"uploads", "downloads", "compute 0", "compute 1"};
    int queue = span->track - FIRST_QUEUE_TRACK;
    if (queue >= 0 && !track_is_named[queue]) {
        fprintf(out,
                "{\"name\":\"thread_name\",\"ph\":\"M\",\"pid\":%d,\"tid\":%d,\"args\":{\"name\":\"device %d "
                "%s\"}},\n",
                pid, span->track, queue / GPUBLAS_QUEUES, queues[queue % GPUBLAS_QUEUES]);
        track_is_named[queue] = true;
    }
    /* Microseconds, written without a decimal point for the program's locale to change. */
    fprintf(out,
            "{\"name\":\"%s\",\"ph\":\"X\",\"pid\":%d,\"tid\":%d,\"ts\":%" PRId64 "e-3,\"dur\":%" PRId64
            "e-3}",
            span->name, pid, span->track, span->start, span->end - span->start);
}

static void flush(void) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = span_count ? open_memstream(&text, &size) : NULL;
    if (out) {
        for (int i = 0, pid = getpid(); i < span_count; i++) {
            fputs(i ? ",\n" : "", out);
            write_span(out, &spans[i], pid);
        }
        fclose(out);
        shared_file_append(options()->trace_path,
                           &(struct framing){"trace", "{\"traceEvents\":[\n", ",\n", "\n]}\n", false}, text);
        free(text);
    }
    span_count = 0;
}

double trace_span(const char *name, int track, double start) {
    if (start == 0 || !options()->trace_path)
        return 0;
    double end = now();
    struct span span = {name, track == THIS_THREAD ? (int)syscall(SYS_gettid) : track, (int64_t)(start * 1e9),
                        (int64_t)(end * 1e9)};
    HOLD(&lock);
    if (span_count == COUNT_OF(spans))
        flush();
    spans[span_count] = span;
    atomic_signal_fence(memory_order_release);
    span_count++;
    return end;
}

__attribute__((destructor)) static void flush_at_exit(void) {
    HOLD(&lock);
    flush();
}
