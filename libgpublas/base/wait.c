#include "base/wait.h"

#include "base/util.h"

#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

double wait_nap_seconds(double since) {
    return min_real(max_real((now() - since) / 32, 10e-6), 1e-3);
}

void wait_a_moment(double since) {
    static atomic_uint never_changes;
    if (now() - since < SPIN_SECONDS)
        sched_yield();
    else
        wait_while_equal(&never_changes, 0, wait_nap_seconds(since));
}

void wait_while_equal(atomic_uint *word, unsigned value, double seconds) {
    int64_t nanoseconds = (int64_t)(1e9 * seconds);
    syscall(SYS_futex, word, FUTEX_WAIT, value,
            &(struct timespec){nanoseconds / 1000000000, nanoseconds % 1000000000});
}

void wait_wake_all(atomic_uint *word) {
    syscall(SYS_futex, word, FUTEX_WAKE, INT_MAX);
}
