/* Drivers can be started only once in a process, and may crash, so each use gets a child. */
#ifndef TOOLS_CHILD_H
#define TOOLS_CHILD_H

#include <stddef.h>

/* Zeroed memory that children share. */
void *shared_memory(size_t bytes);

/* Returns NULL, or how the child ended. */
const char *in_child(void (*work)(void *context), void *context);

#endif
