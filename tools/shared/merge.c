#include "shared/merge.h"

#include "shared/verb.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

void print_merged(FILE *out, const struct summary *summary, int processes) {
    if (summary->tally.count) {
        fprintf(out, "gpublas report for %d process%s\n", processes, processes == 1 ? "" : "es");
        summary_write_table(out, summary);
        return;
    }
    fputs("gpublas caught no call. The likely causes:\n"
          "  - The program made no level-3, dot, batched or LAPACK call.\n"
          "  - Its BLAS is linked statically or bound privately, as in Julia, MATLAB and PyTorch's wheels.\n"
          "  - It cleared LD_PRELOAD, is setuid, or did its work in a container or on another machine.\n"
          "  - It was killed, or ended with _exit, before it could write its report.\n",
          out);
}

#ifndef HAVE_JANSSON

void require_merging(void) {
    die(EXIT_FAILURE,
        "this build cannot read reports; install libjansson-dev and rebuild, or use GPUBLAS_REPORT=stderr");
}

int merge_reports(FILE *in, const char *name, struct summary *summary) {
    (void)in, (void)name, (void)summary;
    require_merging();
    return 0;
}

#else
#include <jansson.h>

void require_merging(void) {
}

static bool add_counter(json_t *call, struct summary *summary, json_error_t *error) {
    gpublas_counter counter = {0};
    json_int_t count, size = 1;
    json_t *devices = NULL;
    if (json_unpack_ex(call, error, 0, "{s:s, s:s, s:s, s:s, s:I, s:F, s:F, s?I, s?F, s?o}", "routine",
                       &counter.routine, "backend", &counter.backend, "device", &counter.device, "reason",
                       &counter.reason, "count", &count, "seconds", &counter.seconds, "flops", &counter.flops,
                       "size", &size, "seconds_saved", &counter.seconds_saved, "devices", &devices) != 0)
        return false;
    counter.count = count;
    counter.size = size;
    for (size_t i = 0; i < json_array_size(devices); i++)
        counter.devices |= 1U << (json_integer_value(json_array_get(devices, i)) & 31);
    tally_add(&summary->tally, &counter);
    return true;
}

static bool add_report(json_t *report, struct summary *summary, json_error_t *error) {
    int version = REPORT_VERSION;
    const char *host = "";
    json_t *calls;
    if (json_unpack_ex(report, error, 0, "{s?i, s?s, s:o}", "version", &version, "host_blas", &host, "calls",
                       &calls) != 0)
        return false;
    if (version > REPORT_VERSION || !json_is_array(calls)) {
        snprintf(error->text, sizeof error->text,
                 version > REPORT_VERSION ? "it was written by a newer gpublas" : "\"calls\" is not a list");
        return false;
    }
    summary_add_host(summary, host);
    for (size_t i = 0; i < json_array_size(calls); i++)
        if (!add_counter(json_array_get(calls, i), summary, error))
            return false;
    return true;
}

/* After a report that was cut short, reading goes on at the next one that begins a line or says its version.
 */
static size_t next_report(const char *text, size_t length, size_t after) {
    static const char opening[] = "{\"version\"";
    size_t at = after + 1;
    while (at < length &&
           !(text[at] == '{' && (text[at - 1] == '\n' || strncmp(text + at, opening, strlen(opening)) == 0)))
        at++;
    return at;
}

static char *read_all(FILE *in, const char *name, size_t *length) {
    char *text, part[4096];
    FILE *out = open_memstream(&text, length);
    for (size_t count; out && (count = fread(part, 1, sizeof part, in)) > 0;)
        fwrite(part, 1, count, out);
    if (ferror(in) || !out || fclose(out) != 0)
        die(EXIT_FAILURE, "%s: %s", name, strerror(errno));
    return text;
}

int merge_reports(FILE *in, const char *name, struct summary *summary) {
    /* Editors may put a byte order mark before a report. */
    static const char ignored[] = " \t\r\n\xef\xbb\xbf";
    size_t length;
    char *text = read_all(in, name, &length);
    int count = 0, skipped = 0;
    json_error_t error, first_error;
    for (size_t at = strspn(text, ignored); at < length; at += strspn(text + at, ignored)) {
        json_t *report = json_loadb(text + at, length - at, JSON_DISABLE_EOF_CHECK, &error);
        at = report ? at + error.position : next_report(text, length, at);
        if (!report && skipped++ == 0)
            first_error = error;
        if (report && !add_report(report, summary, &error))
            die(EXIT_FAILURE, "%s: report %d cannot be read: %s", name, count + skipped + 1, error.text);
        count += report != NULL;
        json_decref(report);
    }
    free(text);
    if (skipped && !count)
        die(EXIT_FAILURE, "%s: report 1 cannot be read: %s", name, first_error.text);
    if (skipped)
        fprintf(stderr, "gpublas: %s: left out %d cut or damaged report%s: %s\n", name, skipped,
                skipped == 1 ? "" : "s", first_error.text);
    return count;
}
#endif
