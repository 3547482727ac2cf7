/* gpublas bench */
#include "base/text.h"
#include "shared/child.h"
#include "shared/verb.h"
#include "timing/measure.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_TURNS = 100 };

static const char *const verdict_names[] = {"failed", "missing", "wrong", "ok"};

struct bench {
    struct contest contest;
    const struct measurement *results;
    bool csv;
};

static void add_contender(struct contest *contest, enum contender_kind kind, const char *prefix,
                          const char *target) {
    char *label;
    if (contest->contender_count == MOST_CONTENDERS)
        die(EXIT_USAGE, "bench takes at most %d backends and libraries", MOST_CONTENDERS);
    if (asprintf(&label, "%s%s", prefix,
                 kind == CONTENDER_LIBRARY ? basename(target)
                 : target                  ? target
                                           : "") < 0)
        die(EXIT_FAILURE, "out of memory");
    contest->contenders[contest->contender_count++] = (struct contender){kind, label, target, NULL};
}

/* Quoted, and defused where a spreadsheet would take it for a formula. */
static void print_csv_text(const char *text, char after) {
    printf("\"%s", *text && strchr("=+-@\t\r", *text) ? "'" : "");
    for (; *text; text++)
        printf(*text == '"' ? "\"%c" : "%c", *text);
    printf("\"%c", after);
}

static const struct measurement *result_of(const struct bench *bench, int contender, int workload) {
    return &bench->results[contender * bench->contest.workload_count + workload];
}

static void print_row(const struct bench *bench, int w, int c, int case_width, int label_width) {
    const struct contest *contest = &bench->contest;
    const struct measurement *result = result_of(bench, c, w), *first = result_of(bench, 0, w);
    const char *text = contest->workloads[w].text, *label = contest->contenders[c].label,
               *verdict = verdict_names[result->verdict];
    struct work work = workload_work(&contest->workloads[w]);
    if (bench->csv) {
        print_csv_text(text, ',');
        print_csv_text(label, ',');
        printf("%.6g,%.6g,%.6g,%s,", result->seconds, work.flops, work.bytes_in + work.bytes_out, verdict);
        print_csv_text(result->backend, ',');
        print_csv_text(result->reason, ',');
        print_csv_text(result->device, '\n');
    } else if (result->verdict < VERDICT_WRONG)
        printf("%-*s  %-*s %11s %10s %7s  %s\n", case_width, c ? "" : text, label_width, label, "", "", "",
               verdict);
    else
        printf("%-*s  %-*s %11.4f %10.1f %7.2f  %-7s%s%s%s\n", case_width, c ? "" : text, label_width, label,
               1e3 * result->seconds, work.flops / result->seconds / 1e9,
               first->seconds > 0 ? result->seconds / first->seconds : 0, verdict, result->backend,
               *result->device ? ": " : "", result->device);
}

/* Returns whether every call finished with the right result. */
static bool print_results(const struct bench *bench) {
    const struct contest *contest = &bench->contest;
    int case_width = 4, label_width = 7;
    for (int w = 0; w < contest->workload_count; w++)
        case_width = (int)max_int(case_width, (int64_t)strlen(contest->workloads[w].text));
    for (int c = 0; c < contest->contender_count; c++)
        label_width = (int)max_int(label_width, (int64_t)strlen(contest->contenders[c].label));
    if (bench->csv)
        puts("case,library,seconds,flops,bytes,check,backend,reason,device");
    else
        printf("%-*s  %-*s %11s %10s %7s  %-7s%s\n", case_width, "case", label_width, "library", "ms",
               "GFLOP/s", "ratio", "check", "done by");
    bool all_right = true;
    for (int w = 0; w < contest->workload_count; w++)
        for (int c = 0; c < contest->contender_count; c++) {
            print_row(bench, w, c, case_width, label_width);
            all_right &= result_of(bench, c, w)->verdict == VERDICT_RIGHT ||
                         result_of(bench, c, w)->verdict == VERDICT_MISSING;
        }
    return all_right;
}

static double parse_seconds(const char *text) {
    char *end;
    double seconds = strtod(text, &end);
    if (!(seconds > 0 && seconds <= 3600) || *end)
        die(EXIT_USAGE, "--seconds takes a number above 0, up to 3600");
    return seconds;
}

static int parse_turns(const char *text) {
    int64_t turns;
    if (!text_to_integer(text, 1, MOST_TURNS, &turns))
        die(EXIT_USAGE, "--turns takes a whole number from 1 to %d", MOST_TURNS);
    return (int)turns;
}

static void read_options(struct bench *bench, int argc, char **argv) {
    static const struct option flags[] = {{"backend", required_argument, NULL, 'b'},
                                          {"against", required_argument, NULL, 'a'},
                                          {"kernel", required_argument, NULL, 'k'},
                                          {"floor", required_argument, NULL, 'f'},
                                          {"alone", no_argument, NULL, 'o'},
                                          {"seconds", required_argument, NULL, 's'},
                                          {"turns", required_argument, NULL, 't'},
                                          {"csv", no_argument, NULL, 'c'},
                                          {0}};
    struct contest *contest = &bench->contest;
    bool wants_default = true;
    add_contender(contest, CONTENDER_GPUBLAS, "gpublas", NULL);
    for (int option; (option = next_option(argc, argv, flags, false)) != -1;) {
        wants_default &= option != 'b' && option != 'o';
        bench->csv |= option == 'c';
        if (option == 'b')
            add_contender(contest, CONTENDER_GPUBLAS, "gpublas ", optarg);
        else if (option == 'a')
            add_contender(contest, CONTENDER_LIBRARY, "", optarg);
        else if (option == 'k' || option == 'f')
            add_contender(contest, option == 'k' ? CONTENDER_KERNEL : CONTENDER_FLOOR,
                          option == 'k' ? "kernel " : "floor ", optarg);
        else if (option == 's')
            contest->seconds = parse_seconds(optarg);
        else if (option == 't')
            contest->turns = parse_turns(optarg);
    }
    if (!wants_default)
        memmove(contest->contenders, contest->contenders + 1,
                --contest->contender_count * sizeof *contest->contenders);
    if (contest->contender_count == 0)
        die(EXIT_USAGE, "--alone leaves nothing to measure; add --against");
}

static int bench(int argc, char **argv) {
    static const char *const by_default[] = {"sgemm:1024", "dgemm:1024", "sgemm:4096", "dgemm:4096"};
    static struct bench bench = {.contest.seconds = 0.3};
    read_options(&bench, argc, argv);
    int count = optind < argc ? argc - optind : COUNT_OF(by_default);
    struct workload *workloads = shared_memory(count * sizeof *workloads);
    for (int w = 0; w < count; w++)
        workloads[w] = workload_parse(optind < argc ? argv[optind + w] : by_default[w]);
    bench.contest.workloads = workloads;
    bench.contest.workload_count = count;
    bench.results = measure(&bench.contest);
    return print_results(&bench) ? EXIT_SUCCESS : EXIT_FAILURE;
}

const struct verb bench_verb = {
    "bench", "time routines beside other BLAS libraries",
    "usage: gpublas bench [OPTION...] [CASE...]\n\n"
    "Times whole calls on ordinary memory through the public symbols, and checks the results.\n"
    "The ratio is a row's time over that of the case's first row. The first four options may repeat.\n\n"
    "  --backend NAME     gpublas with this GPUBLAS_BACKEND, in place of the default\n"
    "  --against LIBRARY  another BLAS, by path or by a name such as libopenblas.so.0\n"
    "  --kernel PLUGIN    a plugin's gemm on data that is already on the device\n"
    "  --floor PLUGIN     the longest of that kernel's time and the link's in each direction\n"
    "  --alone            leave gpublas itself out\n"
    "  --seconds S        time each case for about this long (default 0.3)\n"
    "  --turns N          load the libraries into one process, alternate them N times at each case,\n"
    "                     and keep each one's best turn\n"
    "  --csv              machine-readable output\n\n"
    "A case is ROUTINE:SIZES[:OPTION,...], such as dgemm:4096 or ssyrk:2000x500:uplo=U,beta=1.\n"
    "SIZES are the routine's own, in its order, joined by x; the last stands for any left out.\n"
    "Options: transa= transb= side= uplo= diag= job= (letters), beta= pad= batch= groups=\n"
    "(whole numbers), and fresh, for an output whose pages are untouched, as NumPy's are.\n\n"
    "Exits with 1 if a result is wrong or a library fails.\n",
    bench};
