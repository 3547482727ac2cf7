#include "remote/helper.h"

#include "base/wait.h"
#include "remote/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

static const int64_t SHARED_BYTES = RING_OFFSET + LARGEST_RING;
_Static_assert(sizeof(struct channel) <= RING_OFFSET, "the channel ends before the ring");

/* A helper has hung if its heartbeat stops, or if its work stands still for much longer than the whole call
 * should take. The base allows for a cold start and for compiling kernels. */
static const double LONGEST_WITHOUT_HEARTBEAT = 5, BASE_PATIENCE = 45, PATIENCE_PER_SECOND = 100;

/* A longer gap between two looks means that the program was stopped, or busy with something else. */
static const double LONGEST_COUNTED_GAP = 0.25;

/* The low numbers belong to the standard streams, even if those are closed, and to the helper's own. */
static int raised(int descriptor) {
    int copy = descriptor < 0 ? -1 : fcntl(descriptor, F_DUPFD_CLOEXEC, LIFELINE_DESCRIPTOR + 1),
        error = errno;
    if (descriptor >= 0)
        close(descriptor);
    errno = error;
    return copy;
}

/* Returns the memory's descriptor, or -1. */
static int create_channel(struct helper *helper, const struct order *order) {
    /* Passing this limit would kill the program with SIGXFSZ. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < (rlim_t)SHARED_BYTES)
        return errno = EFBIG, -1;
    int file = raised(memfd_create("gpublas", MFD_CLOEXEC));
    struct channel *channel = file >= 0 && ftruncate(file, SHARED_BYTES) == 0
                                  ? mmap(NULL, SHARED_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                                  : MAP_FAILED;
    if (channel == MAP_FAILED) {
        if (file >= 0)
            close(file);
        return -1;
    }
    madvise(channel, SHARED_BYTES, MADV_DONTFORK);
    strcpy(channel->version,
           PACKAGE_VERSION); /* NOLINT(clang-analyzer-security.insecureAPI.strcpy): a constant */
    channel->size = sizeof *channel;
    channel->program = getpid();
    channel->order = *order;
    helper->channel = channel;
    return file;
}

/* Returns the helper's end, or -1. */
static int create_lifeline(struct helper *helper) {
    int ends[2];
    struct stat facts;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return -1;
    helper->lifeline = raised(ends[0]);
    if (helper->lifeline < 0 || fstat(helper->lifeline, &facts) != 0) {
        close(ends[1]);
        return -1;
    }
    helper->lifeline_identity = facts.st_ino;
    return raised(ends[1]);
}

bool helper_start(struct helper *helper, const char *home, const struct order *order) {
    char path[PATH_MAX + sizeof "/gpublas/" HELPER_FILE];
    snprintf(path, sizeof path, "%s/gpublas/" HELPER_FILE, home);
    *helper = (struct helper){.lifeline = -1, .started_at = now(), .patience = BASE_PATIENCE};
    int file = create_channel(helper, order), other_end = file < 0 ? -1 : create_lifeline(helper);
    helper->process = other_end < 0 ? -errno : spawn_detached(path, file, other_end);
    if (file >= 0)
        close(file);
    if (other_end >= 0)
        close(other_end);
    if (helper->process > 0)
        return true;
    snprintf(helper->cause, sizeof helper->cause, "cannot start %.400s: %s", path,
             strerror(-helper->process));
    helper_stop(helper);
    return false;
}

static bool owns_lifeline(const struct helper *helper) {
    struct stat facts;
    return fstat(helper->lifeline, &facts) == 0 && S_ISSOCK(facts.st_mode) &&
           facts.st_ino == helper->lifeline_identity;
}

static bool has_hung_up(const struct helper *helper) {
    return poll(&(struct pollfd){helper->lifeline, POLLIN, 0}, 1, 0) > 0;
}

void helper_forget(struct helper *helper) {
    if (helper->channel && owns_lifeline(helper))
        close(helper->lifeline);
    helper->channel = NULL;
}

void helper_stop(struct helper *helper) {
    struct channel *channel = helper->channel;
    if (!channel)
        return;
    /* A stopped process would not notice the closing. While it holds the other end, the number is still its
     * own. */
    if (helper->process > 0 && owns_lifeline(helper) && !has_hung_up(helper))
        kill(helper->process, SIGKILL);
    helper_forget(helper);
    munmap(channel, SHARED_BYTES);
}

static double stillness(unsigned *seen, unsigned counter, double so_far, double gap) {
    bool moved = *seen != counter;
    *seen = counter;
    return moved ? 0 : so_far + gap;
}

static const char *find_failure(struct helper *helper) {
    const struct channel *channel = helper->channel;
    if (!owns_lifeline(helper))
        return "the program has closed the descriptor of the helper process";
    if (has_hung_up(helper))
        return "the helper process was killed or has crashed";
    double time = now(), gap = min_real(time - helper->checked_at, LONGEST_COUNTED_GAP);
    bool has_work = channel->stage != HELPER_READY || channel->use == HELPER_IN_USE;
    helper->checked_at = time;
    helper->without_heartbeat =
        stillness(&helper->heartbeat, channel->heartbeat, helper->without_heartbeat, gap);
    helper->without_progress =
        has_work ? stillness(&helper->progress, channel->progress, helper->without_progress, gap) : 0;
    return helper->without_heartbeat > LONGEST_WITHOUT_HEARTBEAT ||
                   helper->without_progress > helper->patience
               ? "the helper process has hung"
               : NULL;
}

bool helper_is_alive(struct helper *helper) {
    const char *failure = helper->has_failed ? NULL : find_failure(helper);
    if (failure)
        snprintf(helper->cause, sizeof helper->cause, "%s", failure);
    helper->has_failed |= failure != NULL;
    return !helper->has_failed;
}

void helper_print_warnings(const struct helper *helper) {
    const char *text = helper->channel->warnings;
    for (const char *end; (end = strchr(text, '\n')); text = end + 1)
        log_warning("%.*s", (int)(end - text), text);
}

void helper_wake(const struct helper *helper) {
    if (!helper->channel->sleeps)
        return;
    helper->channel->doorbell++;
    wait_wake_all(&helper->channel->doorbell);
}

bool helper_begin_use(struct helper *helper, double seconds, bool may_spin) {
    struct channel *channel = helper->channel;
    double since = now();
    for (enum helper_use use;
         use = HELPER_UNUSED, !atomic_compare_exchange_strong(&channel->use, &use, HELPER_IN_USE);
         wait_a_moment(since))
        if (!helper_is_alive(helper))
            return false;
    helper->patience = BASE_PATIENCE + PATIENCE_PER_SECOND * seconds;
    channel->may_spin = may_spin;
    channel->uses++;
    /* It wakes while the first piece is being packed. */
    helper_wake(helper);
    return true;
}

void helper_end_use(struct helper *helper) {
    enum helper_use use = HELPER_IN_USE;
    helper->channel->uses++;
    atomic_compare_exchange_strong(&helper->channel->use, &use, HELPER_UNUSED);
}
