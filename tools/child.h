/* Drivers can be started only once in a process, and may crash, so each use gets a child. */
#ifndef TOOLS_CHILD_H
#define TOOLS_CHILD_H

#include <stddef.h>
#include <sys/types.h>

struct child {
    void (*work)(void *context);
    void *context;
    pid_t pid;
    const char *failure; /* how it ended, or NULL if it ended well */
};

/* Zeroed memory that children share. */
void *shared_memory(size_t bytes);

/* Runs one child at a time, each until it yields or ends, and goes round until all have ended. */
void children_run(struct child *children, int count);

/* In a child: stops all its threads until its next turn. */
void child_yield(void);

/* Runs a single child, and returns its `failure`. */
const char *in_child(void (*work)(void *context), void *context);

#endif
