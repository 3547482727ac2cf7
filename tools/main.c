/* The gpublas command. */
#include "backends/plugins.h"
#include "shared/verb.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct verb *const verbs[] = {&run_verb,  &info_verb,   &check_verb, &bench_verb,
                                           &tune_verb, &report_verb, NULL};
static const struct verb *current;

int next_option(int argc, char **argv, const struct option *options, bool in_order) {
    opterr = 0;
    int option = getopt_long(argc, argv, in_order ? "+:" : ":", options, NULL);
    const char *given = argv[optind - 1];
    if (option == '?' && (optopt == 'h' || strcmp(given, "--help") == 0)) {
        fputs(current->help, stdout);
        exit(EXIT_SUCCESS);
    }
    if (option == '?' || option == ':')
        die(EXIT_USAGE, "%s %s; see gpublas %s --help", given,
            option == ':' ? "needs a value" : "is not an option", current->name);
    return option;
}

static int list_verbs(FILE *out) {
    fputs("usage: gpublas VERB [ARGUMENT...]\n\n", out);
    for (const struct verb *const *verb = verbs; *verb; verb++)
        fprintf(out, "  %-8s%s\n", (*verb)->name, (*verb)->summary);
    fputs("\ngpublas VERB --help says more; gpublas --version gives the version.\n", out);
    return out == stdout ? EXIT_SUCCESS : EXIT_USAGE;
}

int main(int argc, char **argv) {
    if (argc < 2)
        return list_verbs(stderr);
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 || strcmp(argv[1], "help") == 0)
        return list_verbs(stdout);
    if (strcmp(argv[1], "--version") == 0)
        return puts(PACKAGE_STRING) < 0;
    for (const struct verb *const *verb = verbs; *verb; verb++)
        if (strcmp(argv[1], (*verb)->name) == 0) {
            current = *verb;
            plugins_set_home(library_folder());
            return current->run(argc - 1, argv + 1);
        }
    die(EXIT_USAGE, "'%s' is not a verb; see gpublas --help", argv[1]);
}
