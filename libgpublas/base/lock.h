/* Locks and clean-ups that survive what a program may do in the middle of a call: fork, or leave a signal
 * handler by longjmp or exit. */
#ifndef GPUBLAS_BASE_LOCK_H
#define GPUBLAS_BASE_LOCK_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* glibc runs `undo` if a longjmp discards the frame that holds the guard. Guards nest, and none may be in
 * place while the program's own code runs, because a C++ exception would not remove it. */
struct jump_guard {
    struct _pthread_cleanup_buffer buffer;
};

void jump_guard_begin(struct jump_guard *guard, void (*undo)(void *context), void *context);
void jump_guard_end(struct jump_guard *guard);

/* Zero is unlocked. A forked child finds it unlocked, and a signal handler passes its own thread's lock, so
 * what it protects must be usable after any single store. */
struct lock {
    _Atomic uint64_t owner;
};

struct hold {
    struct lock *lock; /* NULL if the thread had it already */
    struct jump_guard guard;
};

void lock_take(struct hold *hold, struct lock *lock);

/* Fails if any thread has the lock, this one included. */
bool lock_try(struct hold *hold, struct lock *lock);
void lock_release(struct hold *hold);

/* Holds a lock until the end of the block. */
#define HOLD(lock)                                                                                           \
    __attribute__((cleanup(lock_release))) struct hold held;                                                 \
    lock_take(&held, lock)

#endif
