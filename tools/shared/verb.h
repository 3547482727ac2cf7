/* What the verbs of the gpublas command share. */
#ifndef TOOLS_VERB_H
#define TOOLS_VERB_H

#include <getopt.h>
#include <stdbool.h>

enum { EXIT_USAGE = 2 };

struct verb {
    const char *name, *summary, *help;
    int (*run)(int argc, char **argv);
};

extern const struct verb info_verb, run_verb, report_verb, bench_verb, check_verb, tune_verb;

/* getopt_long, which also deals with --help and with mistakes. Stops at the first operand if `in_order`. */
int next_option(int argc, char **argv, const struct option *options, bool in_order);

/* Prints one line and exits. */
__attribute__((format(printf, 2, 3), noreturn)) void die(int status, const char *format, ...);

/* Rewrites one line of a terminal; NULL clears it. Silent when stderr is no terminal. */
__attribute__((format(printf, 1, 2))) void show_progress(const char *format, ...);

/* The library that belongs to this command. */
const char *library_folder(void);
const char *library_path(void);

#endif
