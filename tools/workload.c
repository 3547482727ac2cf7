#include "workload.h"

#include "base/text.h"
#include "base/util.h"
#include "verb.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static void parse_sizes(struct workload *workload, char *text) {
    gpublas_op *op = &workload->op;
    int64_t size = 0;
    for (const enum argument *argument = workload->signature->arguments; *argument; argument++) {
        if (*argument < ARG_M || *argument > ARG_K)
            continue;
        if (text && !text_to_integer(strsep(&text, "x"), 1, INT32_MAX, &size))
            die(EXIT_USAGE, "%s: sizes are whole numbers from 1 to %d", workload->text, INT32_MAX);
        *(*argument == ARG_M ? &op->m : *argument == ARG_N ? &op->n : &op->k) = size;
    }
    if (text)
        die(EXIT_USAGE, "%s: more sizes than the routine has", workload->text);
    if (!signature_has(workload->signature, ARG_M))
        op->m = op->routine == GPUBLAS_DOT ? 1 : op->n;
    if (op->routine == GPUBLAS_ORGQR && (op->n > op->m || op->k != op->n))
        die(EXIT_USAGE, "%s: needs m >= n = k", workload->text);
}

static const char *transposes(const gpublas_op *op) {
    if (op->routine == GPUBLAS_SYRK || op->routine == GPUBLAS_SYR2K || !gpublas_type_is_complex(op->type))
        return "NT";
    return op->routine == GPUBLAS_HERK || op->routine == GPUBLAS_HER2K ? "NC" : "NTC";
}

static void parse_option(struct workload *workload, char *value) {
    gpublas_op *op = &workload->op;
    int64_t beta = (int64_t) __real__ op->beta;
    const struct {
        const char *name;
        enum argument needs;
        char *letter;
        const char *letters;
        int64_t *number, lowest;
    } known[] = {{"transa", ARG_TRANSA, &op->transa, transposes(op), NULL, 0},
                 {"transb", ARG_TRANSB, &op->transb, transposes(op), NULL, 0},
                 {"side", ARG_SIDE, &op->side, "LR", NULL, 0},
                 {"uplo", ARG_UPLO, &op->uplo, "LU", NULL, 0},
                 {"diag", ARG_DIAG, &op->diag, "NU", NULL, 0},
                 {"job", ARG_JOB, &op->job, "VN", NULL, 0},
                 {"beta", ARG_BETA, .number = &beta},
                 {"pad", ARG_N, .number = &workload->padding},
                 {"batch", ARG_BATCH, .number = &op->batch, 1},
                 {"groups", ARG_GROUPS, .number = &workload->groups, 1}};
    const char *name = text_trim(strsep(&value, "="));
    if (!value && strcmp(name, "fresh") == 0) {
        workload->fresh = true;
        return;
    }
    int i = 0;
    while (i < COUNT_OF(known) &&
           (strcmp(name, known[i].name) != 0 || !signature_has(workload->signature, known[i].needs)))
        i++;
    if (i == COUNT_OF(known) || !value)
        die(EXIT_USAGE,
            "%s: '%s' is not an option of this routine, or lacks its value; see gpublas bench --help",
            workload->text, name);
    value = text_trim(value);
    if (known[i].letter &&
        (strlen(value) != 1 || !strchr(known[i].letters, *known[i].letter = (char)toupper(*value))))
        die(EXIT_USAGE, "%s: %s is one of the letters %s", workload->text, name, known[i].letters);
    if (known[i].number && !text_to_integer(value, known[i].lowest, 1 << 30, known[i].number))
        die(EXIT_USAGE, "%s: %s is a whole number from %d to %d", workload->text, name, (int)known[i].lowest,
            1 << 30);
    op->beta = (double)beta;
}

struct workload workload_parse(const char *text) {
    char buffer[256], *rest = buffer;
    if (snprintf(buffer, sizeof buffer, "%s", text) >= (int)sizeof buffer)
        die(EXIT_USAGE, "%.40s...: a case has at most %d characters", text, (int)sizeof buffer - 1);
    text_lower(buffer);
    struct workload workload = {.text = text, .groups = 1};
    gpublas_type type;
    workload.signature = signature_named(text_trim(strsep(&rest, ":")), &type);
    if (!workload.signature || !rest) {
        char names[512] = "";
        for (int id = 0; id < SIGNATURES; id++)
            text_append(names, sizeof names, " %s", signatures[id].name);
        die(EXIT_USAGE, "%s: expected ROUTINE:SIZES, with s, d, c or z in front of one of%s", text, names);
    }
    workload.op = op_plain(workload.signature->routine, type, 1, 1, 1);
    parse_sizes(&workload, strsep(&rest, ":"));
    while (rest)
        parse_option(&workload, strsep(&rest, ",:"));
    if (workload.groups > workload.op.batch)
        die(EXIT_USAGE, "%s: more groups than matrices", text);
    if (workload.fresh && (workload.op.beta != 0 || !signature_has(workload.signature, ARG_BETA)))
        die(EXIT_USAGE, "%s: a fresh output needs a routine with beta = 0", text);
    return workload;
}

gpublas_op workload_group(const struct workload *workload, int64_t group) {
    gpublas_op op = workload->op;
    op.m = most(op.m * (workload->groups - group) / workload->groups, 1);
    op.batch =
        workload->op.batch * (group + 1) / workload->groups - workload->op.batch * group / workload->groups;
    return op;
}

struct work workload_work(const struct workload *workload) {
    struct work total = {0};
    for (int64_t group = 0; group < workload->groups; group++) {
        gpublas_op op = workload_group(workload, group);
        op.a.stride = op.b.stride = op.c.stride = 1;
        struct work work = op_work(&op);
        total = (struct work){total.flops + work.flops, total.bytes_in + work.bytes_in,
                              total.bytes_out + work.bytes_out};
    }
    return total;
}
