#include "timing/workload.h"

#include "base/text.h"
#include "lapack/driver.h"
#include "shared/verb.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool is_lapack(const struct workload *workload) {
    return workload->routine->family == FAMILY_LAPACK;
}

static void parse_sizes(struct workload *workload, char *text) {
    gpublas_op *op = &workload->op;
    int64_t size = 0, *value = workload->system.value;
    value[ARG_m] = value[ARG_k] = 1;
    for (const enum argument *argument = routine_form(workload->routine, op->type)->arguments; *argument;
         argument++) {
        if (*argument != ARG_m && *argument != ARG_n && *argument != ARG_k && *argument != ARG_nrhs)
            continue;
        if (text && !text_to_integer(strsep(&text, "x"), 1, INT32_MAX, &size))
            die(EXIT_USAGE, "%s: sizes are whole numbers from 1 to %d", workload->text, INT32_MAX);
        value[*argument] = size;
    }
    if (text)
        die(EXIT_USAGE, "%s: more sizes than the routine has", workload->text);
    if (!routine_takes(workload->routine, ARG_m) && workload->routine->family != FAMILY_DOT)
        value[ARG_m] = value[ARG_n];
    op->m = value[ARG_m];
    op->n = value[ARG_iu] = value[ARG_n];
    op->k = value[ARG_k];
    if (is_lapack(workload) && routine_takes(workload->routine, ARG_k) && (op->n > op->m || op->k > op->n))
        die(EXIT_USAGE, "%s: needs m >= n >= k", workload->text);
}

/* LAPACK's letters go by their own names, and by those of the options that are like them. */
static bool parse_lapack_letter(struct workload *workload, const char *name, char *value) {
    static const char *const aliases[ARGUMENTS] = {[ARG_trans] = "transa",
                                                   [ARG_jobz] = "job",
                                                   [ARG_jobu] = "job",
                                                   [ARG_jobvt] = "job",
                                                   [ARG_jobvr] = "job"};
    bool is_known = false;
    for (enum argument argument = 1; argument < ARGUMENTS; argument++) {
        if (arguments[argument].kind != KIND_LETTER || !routine_takes(workload->routine, argument) ||
            (strcmp(name, arguments[argument].name) != 0 &&
             (!aliases[argument] || strcmp(name, aliases[argument]) != 0)))
            continue;
        const char *letters = system_letters(&workload->system, argument);
        value = text_trim(value);
        workload->system.value[argument] = toupper(*value);
        if (strlen(value) != 1 || !strchr(letters, toupper(*value)))
            die(EXIT_USAGE, "%s: %s is one of the letters %s", workload->text, name, letters);
        is_known = true;
    }
    return is_known;
}

static const char *transposes(const gpublas_op *op) {
    if (op->routine == GPUBLAS_SYRK || op->routine == GPUBLAS_SYR2K || !gpublas_type_is_complex(op->type))
        return "NT";
    return op->routine == GPUBLAS_HERK || op->routine == GPUBLAS_HER2K ? "NC" : "NTC";
}

static enum argument beta_argument(const struct workload *workload) {
    return routine_takes(workload->routine, ARG_betas)       ? ARG_betas
           : routine_takes(workload->routine, ARG_real_beta) ? ARG_real_beta
                                                             : ARG_beta;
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
    } known[] = {{"transa", ARG_transa, &op->transa, transposes(op), NULL, 0},
                 {"transb", ARG_transb, &op->transb, transposes(op), NULL, 0},
                 {"side", ARG_side, &op->side, "LR", NULL, 0},
                 {"uplo", ARG_uplo, &op->uplo, "LU", NULL, 0},
                 {"diag", ARG_diag, &op->diag, "NU", NULL, 0},

                 {"beta", beta_argument(workload), .number = &beta},
                 {"pad", ARG_n, .number = &workload->padding},
                 {"batch", ARG_batch, .number = &op->batch, 1},
                 {"groups", ARG_groups, .number = &workload->groups, 1}};
    const char *name = text_trim(strsep(&value, "="));
    if (!value && strcmp(name, "fresh") == 0) {
        workload->fresh = true;
        return;
    }
    if (value && is_lapack(workload) && parse_lapack_letter(workload, name, value))
        return;
    int i = 0;
    while (i < COUNT_OF(known) &&
           (strcmp(name, known[i].name) != 0 || !routine_takes(workload->routine, known[i].needs)))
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
    const char *name = text_trim(strsep(&rest, ":"));
    workload.routine = routine_named(name, strlen(name), &type);
    if (workload.routine && workload.routine->family == FAMILY_COPY)
        die(EXIT_USAGE, "%s: a copy gains only in a run of calls; time a program that makes them", text);
    if (!workload.routine || !rest) {
        char names[512] = "";
        for (int id = 0; id < ROUTINE_IDS; id++)
            text_append(names, sizeof names, " %s", routines[id].name);
        die(EXIT_USAGE, "%s: expected ROUTINE:SIZES, with s, d, c or z in front of one of%s", text, names);
    }
    workload.op = op_plain(workload.routine->operation, type, 1, 1, 1);
    if (is_lapack(&workload))
        workload.system = system_plain(workload.routine, type_letter(type), 1);
    parse_sizes(&workload, strsep(&rest, ":"));
    while (rest)
        parse_option(&workload, strsep(&rest, ",:"));
    if (workload.groups > workload.op.batch)
        die(EXIT_USAGE, "%s: more groups than matrices", text);
    if (workload.fresh &&
        (workload.op.beta != 0 || !routine_takes(workload.routine, beta_argument(&workload))))
        die(EXIT_USAGE, "%s: a fresh output needs a routine with beta = 0", text);
    workload.system.padding = workload.padding;
    return workload;
}

static struct work lapack_work(const struct workload *workload) {
    struct system system = workload->system;
    struct call call = {workload->routine, workload->op.type, .wide = true};
    for (const enum argument *argument = routine_form(call.routine, call.type)->arguments; *argument;
         argument++)
        call.at[*argument] = &system.value[*argument];
    return driver_of(call.routine)->describe(&call).work;
}

struct work workload_work(const struct workload *workload) {
    if (is_lapack(workload))
        return lapack_work(workload);
    struct work total = {0};
    for (int64_t group = 0, groups = workload->groups; group < groups; group++) {
        gpublas_op op = workload->op;
        op.m = group_rows(op.m, groups, group);
        op.batch = group_start(op.batch, groups, group + 1) - group_start(op.batch, groups, group);
        op.a.stride = op.b.stride = op.c.stride = 1;
        work_add(&total, op_work(&op));
    }
    return total;
}
