/* gpublas report */
#include "shared/merge.h"
#include "shared/verb.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static int report(int argc, char **argv) {
    static const struct option flags[] = {{"json", no_argument, NULL, 'j'}, {0}};
    bool json = false;
    while (next_option(argc, argv, flags, false) != -1)
        json = true;
    if (optind == argc)
        die(EXIT_USAGE, "report needs a file; see gpublas report --help");
    static struct summary summary;
    int processes = 0;
    for (int i = optind; i < argc; i++) {
        FILE *in = strcmp(argv[i], "-") == 0 ? stdin : fopen(argv[i], "r");
        if (!in)
            die(EXIT_FAILURE, "%s: %s", argv[i], strerror(errno));
        processes += merge_reports(in, argv[i], &summary);
        fclose(in);
    }
    if (json)
        summary_write_json(stdout, &summary);
    else
        print_merged(stdout, &summary, processes);
    return EXIT_SUCCESS;
}

const struct verb report_verb = {
    "report", "merge the reports that GPUBLAS_REPORT collected",
    "usage: gpublas report [--json] FILE...\n\n"
    "Merges the reports of all processes in the files (- is standard input) into one table.\n\n"
    "  --json  print one report in the same format instead\n",
    report};
