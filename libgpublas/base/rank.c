#include "base/rank.h"

#include "base/text.h"
#include "base/util.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static struct rank found = {NO_RANK, 1};

/* Slurm gives the tasks of every node, as in "4(x2),3". */
static int tasks_on_node(const char *list, long node) {
    for (char *end; list; list = strchr(end, ',') ? strchr(end, ',') + 1 : NULL) {
        int tasks = text_leading_number(list, 1, 1);
        strtol(list, &end, 10);
        node -= strncmp(end, "(x", 2) == 0 ? text_leading_number(end + 2, 1, 1) : 1;
        if (node < 0)
            return tasks;
    }
    return 1;
}

static void read_variables(void) {
    /* Slurm is last: under mpirun inside a job, its variables describe the launcher. A batch script has
     * SLURM_LOCALID too, but is no step. */
    static const struct {
        const char *index, *counts, *node;
    } launchers[] = {{"OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE", NULL},
                     {"MPI_LOCALRANKID", "MPI_LOCALNRANKS", NULL},
                     {"SLURM_LOCALID", "SLURM_STEP_TASKS_PER_NODE", "SLURM_NODEID"}};
    for (int i = 0; i < COUNT_OF(launchers) && found.index == NO_RANK; i++) {
        int index = text_leading_number(secure_getenv(launchers[i].index), 0, NO_RANK);
        const char *counts = secure_getenv(launchers[i].counts), *node = launchers[i].node;
        if (index != NO_RANK && (counts || !node))
            found = (struct rank){
                index, tasks_on_node(counts, node ? text_leading_number(secure_getenv(node), 0, 0) : 0)};
    }
}

struct rank local_rank(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_variables);
    return found;
}
