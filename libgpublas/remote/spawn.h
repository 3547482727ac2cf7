/* Starting a process that the program cannot tell is there. */
#ifndef GPUBLAS_REMOTE_SPAWN_H
#define GPUBLAS_REMOTE_SPAWN_H

/* Runs `path` in a session of its own and as no child of the program, with these two descriptors as
 * CHANNEL_DESCRIPTOR and LIFELINE_DESCRIPTOR and no others. Returns its process number, or minus errno. */
int spawn_detached(const char *path, int channel, int lifeline);

#endif
