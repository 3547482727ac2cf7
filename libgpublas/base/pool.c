#include "base/pool.h"

#include "base/cpu_budget.h"
#include "base/fp_mode.h"
#include "base/lock.h"
#include "base/options.h"
#include "base/util.h"
#include "base/wait.h"

#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static const double IDLE_SECONDS = 1, LONGEST_DISMISSAL_SECONDS = 0.5;

struct job {
    void (*work)(void *context);
    void *context;
    atomic_bool *stop;
    struct cpu_budget budget;
};

/* A worker's state is one of these, or the address of a job that it has been offered, plus RUNNING once it
 * has begun. Every change is one atomic step, so a caller can be interrupted anywhere. */
enum { ABSENT = 0, RUNNING = 1, IDLE = 2, DISMISSED = 4 };

static struct worker {
    _Alignas(64) _Atomic uintptr_t state;
    atomic_bool sleeps;
    atomic_int id;
} workers[MOST_THREADS - 1];

static atomic_uint wake_ups;
static atomic_bool has_had_workers;
static _Thread_local int own_number;

static bool change(struct worker *worker, uintptr_t from, uintptr_t to) {
    return worker->state == from && atomic_compare_exchange_strong(&worker->state, &from, to);
}

static void wake_sleepers(void) {
    wake_ups++;
    wait_wake_all(&wake_ups);
}

/* Returns NULL when the worker is to leave. */
static struct job *await_job(struct worker *self) {
    for (double since = now();;) {
        uintptr_t state = self->state;
        double idle = now() - since;
        if (state > DISMISSED && change(self, state, state + RUNNING))
            return (struct job *)state;
        if (change(self, DISMISSED, ABSENT) || (idle > IDLE_SECONDS && change(self, IDLE, ABSENT)))
            return NULL;
        if (idle < SPIN_SECONDS) {
            sched_yield();
            continue;
        }
        unsigned seen = wake_ups;
        self->sleeps = true;
        if (self->state == IDLE)
            wait_while_equal(&wake_ups, seen, max_real(IDLE_SECONDS - idle, 0));
        self->sleeps = false;
    }
}

static void *serve(void *context) {
    struct worker *self = context;
    self->id = (int)syscall(SYS_gettid);
    own_number = (int)(self - workers) + 1;
    cpu_set_t affinity = cpu_affinity();
    sched_setaffinity(0, sizeof affinity, &affinity);
    pthread_setname_np(pthread_self(), "gpublas");
    for (const struct job *job; (job = await_job(self)); self->state = IDLE) {
        cpu_budget_adopt(job->budget);
        job->work(job->context);
    }
    return NULL;
}

/* The thread takes none of the program's signals, and rounds to nearest. */
static bool start(struct worker *worker) {
    sigset_t signals, before;
    sigfillset(&signals);
    /* These belong to the thread that causes them; blocked, they would kill the process past its handlers. */
    sigdelset(&signals, SIGSEGV);
    sigdelset(&signals, SIGBUS);
    sigdelset(&signals, SIGFPE);
    sigdelset(&signals, SIGILL);
    pthread_sigmask(SIG_SETMASK, &signals, &before);
    struct fp_mode mode = fp_mode_enter();
    pthread_t thread;
    bool started = pthread_create(&thread, NULL, serve, worker) == 0;
    if (started)
        pthread_detach(thread);
    has_had_workers = true;
    fp_mode_leave(mode);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

static bool exists(const struct worker *worker) {
    return worker->id && syscall(SYS_tgkill, getpid(), worker->id, 0) == 0;
}

static void follow_affinity(void) {
    static struct lock lock;
    static cpu_set_t followed;
    cpu_set_t affinity = cpu_affinity();
    HOLD(&lock);
    if (CPU_EQUAL(&affinity, &followed))
        return;
    for (const struct worker *worker = workers; worker < workers + COUNT_OF(workers); worker++)
        if (worker->state != ABSENT && exists(worker))
            sched_setaffinity(worker->id, sizeof affinity, &affinity);
    followed = affinity;
}

/* Python warns when a process with threads forks. */
static void dismiss_idle_workers(void) {
    if (!has_had_workers)
        return;
    bool leaves[COUNT_OF(workers)];
    for (int i = 0; i < COUNT_OF(workers); i++)
        leaves[i] = change(&workers[i], IDLE, DISMISSED);
    wake_sleepers();
    double since = now();
    for (int i = 0; i < COUNT_OF(workers); i++)
        while (leaves[i] && (workers[i].state == DISMISSED || exists(&workers[i])) &&
               now() - since < LONGEST_DISMISSAL_SECONDS)
            wait_a_moment(since);
}

static void forget_workers(void) {
    if (atomic_exchange(&has_had_workers, false))
        memset(workers, 0, sizeof workers);
}

__attribute__((constructor)) static void prepare_for_fork(void) {
    pthread_atfork(dismiss_idle_workers, NULL, forget_workers);
}

static void offer(struct job *job, int64_t wanted) {
    bool any_sleeps = false;
    for (struct worker *worker = workers; wanted > 0 && worker < workers + job->budget.threads - 1; worker++)
        if (change(worker, IDLE, (uintptr_t)job)) {
            any_sleeps |= worker->sleeps;
            wanted--;
        } else if (change(worker, ABSENT, (uintptr_t)job)) {
            if (!start(worker))
                worker->state = ABSENT;
            wanted--;
        }
    if (any_sleeps)
        wake_sleepers();
}

static void withdraw(const struct job *job) {
    double since = now();
    for (struct worker *worker = workers; worker < workers + job->budget.threads - 1; worker++)
        while (!change(worker, (uintptr_t)job, IDLE) && worker->state == (uintptr_t)job + RUNNING)
            wait_a_moment(since);
}

static void abandon(void *context) {
    const struct job *job = context;
    if (job->stop)
        *job->stop = true;
    withdraw(job);
}

void pool_run(int64_t threads, void (*work)(void *context), void *context, atomic_bool *stop) {
    struct job job = {work, context, stop, cpu_budget()};
    if (has_had_workers)
        follow_affinity();
    if (min_int(threads, job.budget.threads) <= 1) {
        work(context);
        return;
    }
    struct jump_guard guard;
    jump_guard_begin(&guard, abandon, &job);
    offer(&job, threads - 1);
    work(context);
    withdraw(&job);
    jump_guard_end(&guard);
}

struct loop {
    void (*task)(void *context, int64_t index);
    void *context;
    int64_t count;
    _Atomic int64_t next;
    atomic_bool stop;
};

static void run_tasks(void *context) {
    struct loop *loop = context;
    for (int64_t index; !loop->stop && (index = loop->next++) < loop->count;)
        loop->task(loop->context, index);
}

void pool_for(int64_t threads, int64_t count, void (*task)(void *context, int64_t index), void *context) {
    struct loop loop = {.task = task, .context = context, .count = count};
    pool_run(min_int(threads, count), run_tasks, &loop, &loop.stop);
}

int pool_worker_number(void) {
    return own_number;
}
