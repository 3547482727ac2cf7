#include "base/share.h"

#include "base/options.h"
#include "base/util.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Copies saturate memory before this many threads. */
enum { MOST_DEFAULT_THREADS = 32 };

static struct share current;

/* Only the leading number counts: OpenMP and Slurm write lists such as "4,2" and "4(x2)". */
static int leading_number(const char *variable, int low, int otherwise) {
    const char *text = secure_getenv(variable);
    char *end = NULL;
    long number = text ? strtol(text, &end, 10) : 0;
    return text && end != text && number >= low && number <= INT_MAX ? (int)number : otherwise;
}

static bool read_line(const char *folder, const char *file, char *line, int size) {
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, file);
    FILE *in = fopen(path, "re");
    bool found = in && fgets(line, size, in);
    if (in)
        fclose(in);
    return found;
}

/* cgroup 2 has both numbers in one file; cgroup 1 has a file for each. */
static int64_t quota_in(const char *folder) {
    char line[64], *rest;
    if (!read_line(folder, "cpu.max", line, sizeof line) &&
        !read_line(folder, "cpu.cfs_quota_us", line, sizeof line))
        return INT_MAX;
    long quota = strtol(line, &rest, 10), period = strtol(rest, NULL, 10);
    if (period <= 0 && read_line(folder, "cpu.cfs_period_us", line, sizeof line))
        period = strtol(line, NULL, 10);
    return quota > 0 && period > 0 ? divide_up(quota, period) : INT_MAX;
}

/* A quota on any ancestor of the group binds too. */
static int64_t quota_above(const char *mount, const char *group) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s%s/", mount, group);
    int64_t cores = INT_MAX;
    for (char *slash; (slash = strrchr(folder + strlen(mount), '/'));) {
        *slash = '\0';
        cores = least(cores, quota_in(folder));
    }
    return cores;
}

static int64_t cgroup_cores(void) {
    FILE *in = fopen("/proc/self/cgroup", "re");
    if (!in)
        return INT_MAX;
    int64_t cores = INT_MAX;
    for (char line[PATH_MAX / 2]; fgets(line, sizeof line, in);) {
        line[strcspn(line, "\n")] = '\0';
        const char *group = strchr(line, '/');
        if (group && strncmp(line, "0::", 3) == 0)
            cores = least(cores, quota_above("/sys/fs/cgroup", group));
        else if (group && (strstr(line, ":cpu,") || strstr(line, ":cpu:")))
            cores = least(cores, quota_above("/sys/fs/cgroup/cpu", group));
    }
    fclose(in);
    return cores;
}

static void find_rank(void) {
    /* Slurm is last: under mpirun inside a job, its variables describe the launcher. */
    static const struct {
        const char *rank, *ranks;
    } launchers[] = {{"OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE"},
                     {"MPI_LOCALRANKID", "MPI_LOCALNRANKS"},
                     {"SLURM_LOCALID", "SLURM_STEP_TASKS_PER_NODE"}};
    current.local_rank = NO_RANK;
    current.local_ranks = 1;
    for (int i = 0; i < COUNT_OF(launchers) && current.local_rank == NO_RANK; i++) {
        current.local_rank = leading_number(launchers[i].rank, 0, NO_RANK);
        if (current.local_rank != NO_RANK)
            current.local_ranks = leading_number(launchers[i].ranks, 1, 1);
    }
}

static void measure(void) {
    find_rank();
    /* The main thread's mask, since the caller may be an OpenMP thread bound to one core. */
    int64_t machine = sysconf(_SC_NPROCESSORS_ONLN);
    int64_t allowed = sched_getaffinity(getpid(), sizeof current.affinity, &current.affinity) == 0
                          ? CPU_COUNT(&current.affinity)
                          : machine;
    current.cores = (int)clamp(least(machine, cgroup_cores()) / current.local_ranks, 1, allowed);
    current.cores = (int)least(current.cores, leading_number("OMP_NUM_THREADS", 1, INT_MAX));
    current.threads =
        (int)(options()->threads ? options()->threads : least(current.cores, MOST_DEFAULT_THREADS));
}

const struct share *share(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, measure);
    return &current;
}
