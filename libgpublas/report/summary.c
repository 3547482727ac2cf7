#include "report/summary.h"

#include "base/text.h"
#include "base/util.h"
#include "report/reason.h"

#include <inttypes.h>
#include <string.h>

void summary_add_host(struct summary *summary, const char *path) {
    if (!strstr(summary->host_blas, path))
        text_append(summary->host_blas, sizeof summary->host_blas, "%s%s", *summary->host_blas ? " + " : "",
                    path);
}

struct table {
    FILE *out;
    gpublas_counter total;
    double flops_on_host;
    bool kept_on_host[REASONS];
};

static void write_row(const gpublas_counter *counter, void *context) {
    struct table *table = context;
    char sizes[48];
    snprintf(sizes, sizeof sizes, "%" PRId64 "-%" PRIu64, counter->size, 2 * (uint64_t)counter->size - 1);
    fprintf(table->out, "%-19s %11s %9" PRId64 " %10.4f %9.2e %9.1f  %-8s %-14s %s\n", counter->routine,
            sizes, counter->count, counter->seconds, counter->flops,
            counter->flops / max_real(counter->seconds, 1e-9) / 1e9, counter->backend, counter->reason,
            counter->device);
    table->total.count += counter->count;
    table->total.seconds += counter->seconds;
    table->total.flops += counter->flops;
    table->total.seconds_saved += counter->seconds_saved;
    if (strcmp(counter->backend, "host") != 0)
        return;
    table->flops_on_host += counter->flops;
    for (enum reason reason = 1; reason < REASONS; reason++)
        table->kept_on_host[reason] |= strcmp(counter->reason, reasons[reason].name) == 0;
}

void summary_write_table(FILE *out, const struct summary *summary) {
    struct table table = {.out = out};
    if (summary->pid)
        fprintf(out, "gpublas report for process %d\n", summary->pid);
    fprintf(out, "%-19s %11s %9s %10s %9s %9s  %-8s %-14s %s\n", "routine", "size", "calls", "seconds",
            "flops", "GFLOP/s", "backend", "reason", "device");
    tally_each(&summary->tally, write_row, &table);
    fprintf(out, "%-19s %11s %9" PRId64 " %10.4f %9.2e\n\n", "total", "", table.total.count,
            table.total.seconds, table.total.flops);
    fprintf(out, "Host BLAS: %s\n", *summary->host_blas ? summary->host_blas : "none found");
    fprintf(out, "Left on the host: %.0f%% of the flops\n",
            100 * table.flops_on_host / max_real(table.total.flops, 1));
    for (enum reason reason = 1; reason < REASONS; reason++)
        if (table.kept_on_host[reason])
            fprintf(out, "  %s: %s\n", reasons[reason].name, reasons[reason].meaning);
    fprintf(out, "Time saved (an estimate): %.3f s\n", table.total.seconds_saved);
}

struct list {
    FILE *out;
    const char *separator;
};

static void write_text_field(FILE *out, const char *name, const char *text) {
    fprintf(out, "\"%s\": ", name);
    text_write_json(out, text);
    fputs(", ", out);
}

static void write_object(const gpublas_counter *counter, void *context) {
    struct list *list = context;
    FILE *out = list->out;
    fprintf(out, "%s{", list->separator);
    list->separator = ", ";
    write_text_field(out, "routine", counter->routine);
    write_text_field(out, "backend", counter->backend);
    write_text_field(out, "device", counter->device);
    write_text_field(out, "reason", counter->reason);
    fputs("\"devices\": [", out);
    for (uint32_t left = counter->devices; left; left &= left - 1)
        fprintf(out, "%s%d", left == counter->devices ? "" : ", ", __builtin_ctz(left));
    fprintf(out,
            "], \"size\": %" PRId64 ", \"count\": %" PRId64
            ", \"seconds\": %.9g, \"flops\": %.17g, \"seconds_saved\": %.9g}",
            counter->size, counter->count, counter->seconds, counter->flops, counter->seconds_saved);
}

void summary_write_json(FILE *out, const struct summary *summary) {
    fprintf(out, "{\"version\": %d, \"pid\": %d, ", REPORT_VERSION, summary->pid);
    write_text_field(out, "host_blas", summary->host_blas);
    fputs("\"calls\": [", out);
    tally_each(&summary->tally, write_object, &(struct list){out, ""});
    fputs("]}\n", out);
}
