#include "shared/child.h"

#include "shared/verb.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

void *shared_memory(size_t bytes) {
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        die(EXIT_FAILURE, "out of memory");
    return memory;
}

const char *in_child(void (*work)(void *context), void *context) {
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        work(context);
        exit(EXIT_SUCCESS);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0)
        return strerror(errno);
    return WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : WEXITSTATUS(status) ? "it failed" : NULL;
}
