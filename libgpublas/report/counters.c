#include "report/counters.h"

#include "base/options.h"
#include "base/text.h"
#include "report/shared_file.h"
#include "report/summary.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
static struct summary summary;

static void take_lock(void) {
    pthread_mutex_lock(&lock);
}

static void release_lock(void) {
    pthread_mutex_unlock(&lock);
}

/* A child reports its own calls only. */
static void start_afresh(void) {
    tally_clear(&summary.tally);
    release_lock();
}

__attribute__((constructor)) static void prepare_for_fork(void) {
    pthread_atfork(take_lock, release_lock, start_afresh);
}

void counters_add(const gpublas_counter *counter) {
    take_lock();
    tally_add(&summary.tally, counter);
    release_lock();
}

void counters_note_host(const char *path) {
    take_lock();
    summary_add_host(&summary, path);
    release_lock();
}

struct room {
    gpublas_counter *next;
    size_t left;
};

static void copy_out(const gpublas_counter *counter, void *context) {
    struct room *room = context;
    if (room->left) {
        *room->next++ = *counter;
        room->left--;
    }
}

size_t counters_read(gpublas_counter *counters, size_t capacity) {
    take_lock();
    tally_each(&summary.tally, copy_out, &(struct room){counters, capacity});
    size_t count = summary.tally.count;
    release_lock();
    return count;
}

void counters_reset(void) {
    take_lock();
    start_afresh();
}

/* Built in memory and written at once, so that the reports of several processes do not interleave. */
static void write_report(void *unused) {
    (void)unused;
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return;
    summary.pid = getpid();
    (options()->report_path ? summary_write_json : summary_write_table)(out, &summary);
    fclose(out);
    if (options()->report_path)
        shared_file_append(options()->report_path, &(struct framing){"report", "", "", ""}, text);
    else
        dprintf(STDERR_FILENO, "%s", text);
    free(text);
}

/* A destructor runs after the program's exit handlers, so their calls are counted. */
__attribute__((destructor)) static void report_at_exit(void) {
    take_lock();
    if (summary.tally.count && (options()->report_path || options()->report_to_stderr))
        text_in_c_locale(write_report, NULL);
    release_lock();
}
