#include "base/team.h"

#include "base/fp_mode.h"
#include "base/share.h"
#include "base/util.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

/* Longer than the gaps inside a transfer and between back-to-back calls; waking a thread costs about as much.
 */
static const int64_t SPIN_MICROSECONDS = 200;

struct job {
    void (*work)(void *context);
    void *context;
    int free_seats;
    atomic_int present;
    struct job *next;
};

static struct pool {
    pthread_mutex_t lock;
    pthread_cond_t posted;
    struct job *jobs;
    atomic_int free_seats;
    int workers, busy;
} pool = {.lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP, .posted = PTHREAD_COND_INITIALIZER};

static void forget_workers(void) {
    pool = (struct pool){.lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP, .posted = PTHREAD_COND_INITIALIZER};
}

__attribute__((constructor)) static void prepare_for_fork(void) {
    pthread_atfork(NULL, NULL, forget_workers);
}

bool thread_start(void *(*run)(void *), void *argument) {
    sigset_t signals;
    sigfillset(&signals);
    /* These belong to the thread that causes them; blocked, they would kill the process past its handlers. */
    sigdelset(&signals, SIGSEGV);
    sigdelset(&signals, SIGBUS);
    sigdelset(&signals, SIGFPE);
    sigdelset(&signals, SIGILL);
    sigset_t before;
    pthread_sigmask(SIG_SETMASK, &signals, &before);
    struct fp_mode mode = fp_mode_enter();
    pthread_t thread;
    bool started = pthread_create(&thread, NULL, run, argument) == 0;
    fp_mode_leave(mode);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started) {
        pthread_setaffinity_np(thread, sizeof(cpu_set_t), &share()->affinity);
        pthread_detach(thread);
    }
    return started;
}

static bool should_spin(double since) {
    return now() - since < 1e-6 * (double)SPIN_MICROSECONDS;
}

void thread_idle(double since) {
    if (should_spin(since))
        sched_yield();
    else
        nanosleep(&(struct timespec){.tv_nsec = clamp((int64_t)((now() - since) * 1e9 / 32), 10000, 1000000)},
                  NULL);
}

static struct job *take_seat(void) {
    for (double since = now(); !pool.free_seats && should_spin(since);)
        thread_idle(since);
    pthread_mutex_lock(&pool.lock);
    while (!pool.free_seats)
        pthread_cond_wait(&pool.posted, &pool.lock);
    struct job *job = pool.jobs;
    while (!job->free_seats)
        job = job->next;
    job->free_seats--;
    pool.free_seats--;
    job->present++;
    pthread_mutex_unlock(&pool.lock);
    return job;
}

static void *serve(void *unused) {
    pthread_setname_np(pthread_self(), "gpublas");
    for (;;) {
        struct job *job = take_seat();
        job->work(job->context);
        job->present--;
    }
    return unused;
}

static void post(struct job *job) {
    pthread_mutex_lock(&pool.lock);
    int seats = job->free_seats;
    job->next = pool.jobs;
    pool.jobs = job;
    pool.free_seats += seats;
    pool.busy += seats;
    while (pool.workers < least(pool.busy, share()->threads - 1) && thread_start(serve, NULL))
        pool.workers++;
    bool everyone = seats >= pool.workers;
    pthread_mutex_unlock(&pool.lock);
    if (everyone)
        pthread_cond_broadcast(&pool.posted);
    else
        for (int i = 0; i < seats; i++)
            pthread_cond_signal(&pool.posted);
}

static void withdraw(struct job *job, int seats) {
    pthread_mutex_lock(&pool.lock);
    struct job **link = &pool.jobs;
    while (*link != job)
        link = &(*link)->next;
    *link = job->next;
    pool.free_seats -= job->free_seats;
    pool.busy -= seats;
    pthread_mutex_unlock(&pool.lock);
    for (double since = now(); job->present;)
        thread_idle(since);
}

void team_run(int64_t threads, void (*work)(void *context), void *context) {
    int seats = (int)least(threads, share()->threads) - 1;
    struct job job = {.work = work, .context = context, .free_seats = seats};
    if (seats > 0)
        post(&job);
    work(context);
    if (seats > 0)
        withdraw(&job, seats);
}

struct loop {
    void (*task)(void *context, int64_t index);
    void *context;
    int64_t count;
    _Atomic int64_t next;
};

static void run_tasks(void *context) {
    struct loop *loop = context;
    for (int64_t index; (index = loop->next++) < loop->count;)
        loop->task(loop->context, index);
}

void team_for(int64_t threads, int64_t count, void (*task)(void *context, int64_t index), void *context) {
    struct loop loop = {.task = task, .context = context, .count = count};
    team_run(least(threads, count), run_tasks, &loop);
}
