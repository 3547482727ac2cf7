/* scenarios [TEXT...]: runs the scenarios whose name or file holds one of the texts, or all of them.
 * A text that begins with - leaves its scenarios out. */
#include "scenario.h"

#include <limits.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>

enum { LONGEST_SECONDS = 240 };

static struct scenario *first, **last = &first;

void scenario_add(struct scenario *scenario) {
    *last = scenario;
    last = &scenario->next;
}

/* To be freed. */
static char *contents_of(int file) {
    struct stat facts;
    assert_int_equal(fstat(file, &facts), 0);
    char *text = calloc(facts.st_size + 1, 1);
    assert_true(pread(file, text, facts.st_size, 0) >= 0);
    return text;
}

static int count_lines(int file, const char *text) {
    char *all = contents_of(file), *rest = all;
    int count = 0;
    for (const char *line; (line = strsep(&rest, "\n"));)
        count += strncmp(line, "gpublas: ", 9) == 0 && strstr(line, text);
    free(all);
    return count;
}

int lines_saying(const char *text) {
    return count_lines(STDERR_FILENO, text);
}

static void write_profile(const char *lines) {
    char path[PATH_MAX];
    assert_non_null(getenv("scratch"));
    snprintf(path, sizeof path, "%s/%d", getenv("scratch"), getpid());
    setenv("XDG_CONFIG_HOME", path, true);
    mkdir(path, S_IRWXU);
    snprintf(path + strlen(path), sizeof path - strlen(path), "/gpublas");
    mkdir(path, S_IRWXU);
    snprintf(path + strlen(path), sizeof path - strlen(path), "/profile");
    FILE *out = fopen(path, "w");
    assert_non_null(out);
    fprintf(out, "version = 1\n%s", lines);
    fclose(out);
}

/* The library reads its variables at the first call, and this process has made none. */
__attribute__((noreturn)) static void become(const struct scenario *scenario, int log) {
    static char settings[512];
    dup2(log, STDERR_FILENO);
    alarm(LONGEST_SECONDS);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    snprintf(settings, sizeof settings, "GPUBLAS_BACKEND=testdevice GPUBLAS_THREADS=2 %s",
             scenario->settings ? scenario->settings : "");
    for (char *rest, *item = strtok_r(settings, " ", &rest); item; item = strtok_r(NULL, " ", &rest))
        putenv(item);
    if (scenario->profile)
        write_profile(scenario->profile);
    rig_create();
    scenario->run();
    exit(EXIT_SUCCESS);
}

/* NULL for a pass. */
static const char *fault_of(const struct scenario *scenario, int status, int log) {
    if (WIFSIGNALED(status) && !(scenario->aborts && WTERMSIG(status) == SIGABRT))
        return WTERMSIG(status) == SIGALRM ? "it hung" : strsignal(WTERMSIG(status));
    if (WIFEXITED(status) && (WEXITSTATUS(status) != 0 || scenario->aborts))
        return "wrong exit status";
    if (scenario->says && count_lines(log, scenario->says) != 1)
        return "the expected line is missing or repeated";
    return scenario->may_warn || count_lines(log, "") == !!scenario->says ? NULL : "an unexpected line";
}

static bool passes(const struct scenario *scenario) {
    int log = memfd_create("stderr", 0), status;
    double start = now();
    pid_t child = fork();
    if (child == 0)
        become(scenario, log);
    assert_int_equal(waitpid(child, &status, 0), child);
    bool skipped = WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SKIPPED;
    const char *fault = skipped ? NULL : fault_of(scenario, status, log);
    printf("%s %s (%.1f s)\n", skipped ? "SKIP" : fault ? "FAIL" : "PASS", scenario->name, now() - start);
    char *text = contents_of(log);
    if (fault || skipped)
        printf("%s    %s\n", text, fault ? fault : "skipped");
    fflush(stdout);
    free(text);
    close(log);
    return !fault;
}

static bool is_wanted(const struct scenario *scenario, int count, char **texts) {
    bool wanted = count == 0 || *texts[0] == '-';
    for (int i = 0; i < count; i++) {
        const char *text = texts[i] + (*texts[i] == '-');
        if (strstr(scenario->name, text) || strstr(basename(scenario->file), text))
            wanted = *texts[i] != '-';
    }
    return wanted;
}

int main(int argc, char **argv) {
    int run = 0, failed = 0;
    /* There is no cmocka runner to jump back to, and assertions may fail on any thread. */
    setenv("CMOCKA_TEST_ABORT", "1", true);
    for (const struct scenario *scenario = first; scenario; scenario = scenario->next) {
        bool wanted = is_wanted(scenario, argc - 1, argv + 1);
        run += wanted;
        failed += wanted && !passes(scenario);
    }
    printf("%d of %d scenarios failed\n", failed, run);
    return failed || !run ? EXIT_FAILURE : EXIT_SUCCESS;
}
