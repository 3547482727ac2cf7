/* How many cores a call may use, as affinity, cgroups, OpenMP, other ranks and the host BLAS's own limit
 * allow. */
#ifndef GPUBLAS_BASE_CPU_BUDGET_H
#define GPUBLAS_BASE_CPU_BUDGET_H

#include <sched.h>

struct cpu_budget {
    int cores;
    int threads; /* ours, the calling thread included */
};

/* The budget of this thread's current call. */
struct cpu_budget cpu_budget(void);

/* Looks at the affinity again, and keeps within this many cores. */
void cpu_budget_renew(int host_limit);

/* For a worker, which runs within its caller's budget. */
void cpu_budget_adopt(struct cpu_budget budget);

/* The main thread's mask, since the caller may be an OpenMP thread that is bound to one core. */
cpu_set_t cpu_affinity(void);

#endif
