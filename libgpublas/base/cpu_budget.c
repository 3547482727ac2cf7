#include "base/cpu_budget.h"

#include "base/options.h"
#include "base/rank.h"
#include "base/text.h"
#include "base/util.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Copies saturate memory before this many threads. */
enum { MOST_DEFAULT_THREADS = 32 };

static _Thread_local struct cpu_budget current;
static int fixed_limit;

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
        cores = min_int(cores, quota_in(folder));
    }
    return cores;
}

/* A line of cgroup 1 is NUMBER:CONTROLLER,...:GROUP, with the controllers in any order. */
static bool lists_cpu_controller(const char *line) {
    return strstr(line, ":cpu:") || strstr(line, ":cpu,") || strstr(line, ",cpu:") || strstr(line, ",cpu,");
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
            cores = min_int(cores, quota_above("/sys/fs/cgroup", group));
        else if (group && lists_cpu_controller(line))
            cores = min_int(cores, quota_above("/sys/fs/cgroup/cpu", group));
    }
    fclose(in);
    return cores;
}

static void find_fixed_limit(void) {
    int64_t cores = min_int(sysconf(_SC_NPROCESSORS_ONLN), cgroup_cores()) / local_rank().count;
    fixed_limit = (int)min_int(cores, text_leading_number(secure_getenv("OMP_NUM_THREADS"), 1, INT_MAX));
}

cpu_set_t cpu_affinity(void) {
    cpu_set_t affinity;
    if (sched_getaffinity(getpid(), sizeof affinity, &affinity) != 0)
        memset(&affinity, 0xff, sizeof affinity);
    return affinity;
}

void cpu_budget_renew(int host_limit) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_fixed_limit);
    cpu_set_t affinity = cpu_affinity();
    current.cores = (int)clamp(min_int(fixed_limit, host_limit), 1, CPU_COUNT(&affinity));
    current.threads =
        (int)(options()->threads ? options()->threads : min_int(current.cores, MOST_DEFAULT_THREADS));
}

void cpu_budget_adopt(struct cpu_budget budget) {
    current = budget;
}

struct cpu_budget cpu_budget(void) {
    if (!current.threads)
        cpu_budget_renew(INT_MAX);
    return current;
}
