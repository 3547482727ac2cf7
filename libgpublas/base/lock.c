#include "base/lock.h"

#include "base/util.h"
#include "base/wait.h"

/* glibc exports these, but declares only the buffer. */
void _pthread_cleanup_push(struct _pthread_cleanup_buffer *buffer, void (*undo)(void *), void *context);
void _pthread_cleanup_pop(struct _pthread_cleanup_buffer *buffer, int execute);

/* An owner is a thread, with the number of forks that led to its process in the top byte. */
enum { FORKS_SHIFT = 56 };
static uint8_t forks;

static void count_fork(void) {
    forks++;
}

__attribute__((constructor)) static void prepare_for_fork(void) {
    pthread_atfork(NULL, NULL, count_fork);
}

void jump_guard_begin(struct jump_guard *guard, void (*undo)(void *context), void *context) {
    _pthread_cleanup_push(&guard->buffer, undo, context);
}

void jump_guard_end(struct jump_guard *guard) {
    _pthread_cleanup_pop(&guard->buffer, false);
}

static uint64_t this_thread(void) {
    return (uint64_t)pthread_self() | (uint64_t)forks << FORKS_SHIFT;
}

static void unlock_if_owner(void *context) {
    struct lock *lock = context;
    if (lock->owner == this_thread())
        atomic_store_explicit(&lock->owner, 0, memory_order_release);
}

bool lock_try(struct hold *hold, struct lock *lock) {
    uint64_t owner = lock->owner;
    hold->lock = NULL;
    if (owner && owner >> FORKS_SHIFT == forks)
        return false;
    jump_guard_begin(&hold->guard, unlock_if_owner, lock);
    if (atomic_compare_exchange_strong(&lock->owner, &owner, this_thread()))
        hold->lock = lock;
    else
        jump_guard_end(&hold->guard);
    return hold->lock;
}

void lock_take(struct hold *hold, struct lock *lock) {
    if (lock_try(hold, lock) || lock->owner == this_thread())
        return;
    for (double since = now(); !lock_try(hold, lock);)
        wait_a_moment(since);
}

void lock_release(struct hold *hold) {
    if (!hold->lock)
        return;
    unlock_if_owner(hold->lock);
    jump_guard_end(&hold->guard);
}
