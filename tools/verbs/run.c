/* gpublas run */
#include "base/options.h"
#include "base/util.h"
#include "shared/merge.h"
#include "shared/verb.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* As a shell has them. */
enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

static void prepend(const char *variable, const char *item) {
    const char *old = getenv(variable);
    char *value;
    if (asprintf(&value, "%s%s%s", item, old && *old ? ":" : "", old ? old : "") < 0 ||
        setenv(variable, value, true) != 0)
        die(EXIT_FAILURE, "out of memory");
    free(value);
}

/* The loader splits LD_PRELOAD at spaces, but not LD_LIBRARY_PATH. */
static void set_preload(void) {
    if (strpbrk(library_folder(), ":;"))
        die(EXIT_FAILURE, "the loader cannot preload from %s; move gpublas to a path without : or ;",
            library_folder());
    bool has_space = strchr(library_folder(), ' ');
    if (has_space)
        prepend("LD_LIBRARY_PATH", library_folder());
    prepend("LD_PRELOAD", has_space ? basename(library_path()) : library_path());
    /* AddressSanitizer refuses to run behind any other library. We replace no function that it watches. */
    prepend("ASAN_OPTIONS", "verify_asan_link_order=0");
}

__attribute__((noreturn)) static void become(char **command) {
    execvp(*command, command);
    die(errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN, "%s: %s", *command, strerror(errno));
}

/* Returns the wait status. The terminal signals the program itself, so only signals from processes are passed
 * on. */
static int supervise(char **command) {
    static const int passed_on[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};
    sigset_t signals, before;
    sigemptyset(&signals);
    for (int i = 0; i < COUNT_OF(passed_on); i++)
        sigaddset(&signals, passed_on[i]);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &signals, &before);
    pid_t child = fork();
    if (child < 0)
        die(EXIT_CANNOT_RUN, "cannot start a process: %s", strerror(errno));
    if (child == 0) {
        sigprocmask(SIG_SETMASK, &before, NULL);
        become(command);
    }
    int status;
    for (siginfo_t sent; waitpid(child, &status, WNOHANG) == 0;)
        if (sigwaitinfo(&signals, &sent) > 0 && sent.si_signo != SIGCHLD && sent.si_code <= 0)
            kill(child, sent.si_signo);
    return status;
}

static int end_like(int status) {
    if (WIFEXITED(status))
        return WEXITSTATUS(status);
    /* The program has left its own core file, if any. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(WTERMSIG(status), SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    raise(WTERMSIG(status));
    return 128 + WTERMSIG(status);
}

/* A report file of the user's gets its lines as usual, and the table covers what this run added to it. */
static FILE *open_report(char **temporary) {
    const char *wanted = options()->report_path, *folder = getenv("TMPDIR");
    struct stat facts;
    if (wanted && stat(wanted, &facts) == 0 && !S_ISREG(facts.st_mode))
        die(EXIT_USAGE, "--report cannot read back from %s; unset GPUBLAS_REPORT, or name a plain file",
            wanted);
    if (!wanted &&
        asprintf(temporary, "%s/gpublas-report-XXXXXX", folder && *folder == '/' ? folder : P_tmpdir) < 0)
        die(EXIT_FAILURE, "out of memory");
    FILE *file = wanted ? fopen(wanted, "a+e") : fdopen(mkostemp(*temporary, O_CLOEXEC), "r");
    if (!file)
        die(EXIT_FAILURE, "cannot write the report to %s: %s", wanted ? wanted : *temporary, strerror(errno));
    fseek(file, 0, SEEK_END);
    setenv("GPUBLAS_REPORT", wanted ? wanted : *temporary, true);
    return file;
}

static int run_with_report(char **command) {
    require_merging();
    char *temporary = NULL;
    FILE *file = open_report(&temporary);
    int status = supervise(command);
    if (temporary)
        unlink(temporary);
    free(temporary);
    static struct summary summary;
    int processes = merge_reports(file, "the report", &summary);
    fclose(file);
    if (processes || !WIFEXITED(status) || WEXITSTATUS(status) < EXIT_CANNOT_RUN)
        print_merged(stderr, &summary, processes);
    return end_like(status);
}

static int run(int argc, char **argv) {
    static const struct option flags[] = {
        {"report", no_argument, NULL, 'r'}, {"backend", required_argument, NULL, 'b'}, {0}};
    bool report = false;
    for (int option; (option = next_option(argc, argv, flags, true)) != -1;)
        if (option == 'r')
            report = true;
        else
            setenv("GPUBLAS_BACKEND", optarg, true);
    if (optind == argc)
        die(EXIT_USAGE, "run needs a program; see gpublas run --help");
    set_preload();
    if (report)
        return run_with_report(argv + optind);
    become(argv + optind);
}

const struct verb run_verb = {
    "run", "run a program with gpublas preloaded",
    "usage: gpublas run [--report] [--backend NAME] PROGRAM [ARGUMENT...]\n\n"
    "Runs the program with gpublas first in LD_PRELOAD, and ends as the program does.\n\n"
    "  --report        then print on stderr what was caught, where it ran and why\n"
    "  --backend NAME  set GPUBLAS_BACKEND\n",
    run};
