#include "child.h"

#include "verb.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { UNSTARTED = 0, ENDED = -1 };

void *shared_memory(size_t bytes) {
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        die(EXIT_FAILURE, "out of memory");
    return memory;
}

static void start(struct child *child) {
    fflush(NULL);
    child->pid = fork();
    if (child->pid < 0)
        die(EXIT_FAILURE, "cannot start a process: %s", strerror(errno));
    if (child->pid > 0)
        return;
    /* A stopped child would outlast an interrupt, and keep its GPU memory. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    child->work(child->context);
    exit(EXIT_SUCCESS);
}

/* Returns whether the child has ended. */
static bool give_turn(struct child *child) {
    if (child->pid == UNSTARTED)
        start(child);
    else
        kill(child->pid, SIGCONT);
    int status;
    do
        if (waitpid(child->pid, &status, WUNTRACED) < 0)
            die(EXIT_FAILURE, "cannot wait for a process: %s", strerror(errno));
    while (WIFSTOPPED(status) && WSTOPSIG(status) != SIGSTOP);
    if (WIFSTOPPED(status))
        return false;
    child->pid = ENDED;
    child->failure = WIFSIGNALED(status)   ? strsignal(WTERMSIG(status))
                     : WEXITSTATUS(status) ? "it failed"
                                           : NULL;
    return true;
}

void children_run(struct child *children, int count) {
    for (int i = 0, ended = 0; ended < count; i = (i + 1) % count)
        if (children[i].pid != ENDED)
            ended += give_turn(&children[i]);
}

void child_yield(void) {
    raise(SIGSTOP);
}

const char *in_child(void (*work)(void *context), void *context) {
    struct child child = {.work = work, .context = context};
    children_run(&child, 1);
    return child.failure;
}
