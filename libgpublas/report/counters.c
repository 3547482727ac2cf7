#include "report/counters.h"

#include "base/lock.h"
#include "base/options.h"
#include "base/text.h"
#include "report/shared_file.h"
#include "report/summary.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static struct lock lock;
static struct summary summary;

/* A child reports its own calls only. Another thread may have been adding one, so nothing is freed. */
static void start_afresh(void) {
    summary.tally = (struct tally){0};
}

__attribute__((constructor)) static void prepare_for_fork(void) {
    pthread_atfork(NULL, NULL, start_afresh);
}

void counters_add(const gpublas_counter *counter) {
    HOLD(&lock);
    tally_add(&summary.tally, counter);
}

void counters_note_host(const char *path) {
    HOLD(&lock);
    summary_add_host(&summary, path);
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
    HOLD(&lock);
    tally_each(&summary.tally, copy_out, &(struct room){counters, capacity});
    return summary.tally.count;
}

void counters_reset(void) {
    HOLD(&lock);
    tally_clear(&summary.tally);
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
        shared_file_append(options()->report_path, &(struct framing){"report", "", "", "", .has_lines = true},
                           text);
    else
        dprintf(STDERR_FILENO, "%s", text);
    free(text);
}

/* A destructor runs after the program's exit handlers, so their calls are counted. */
__attribute__((destructor)) static void report_at_exit(void) {
    HOLD(&lock);
    if (summary.tally.count && (options()->report_path || options()->report_to_stderr))
        text_in_c_locale(write_report, NULL);
}
