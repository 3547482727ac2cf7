/* A device for tests. Each queue is a thread. */
#ifndef TESTS_DEVICE_DEVICE_H
#define TESTS_DEVICE_DEVICE_H

#include "control.h"

#include <complex.h>
#include <pthread.h>

enum { LARGEST_TRIANGLE = 48, SCRATCH_BYTES = 512 };

#define REQUIRE(condition, rule) ((condition) ? (void)0 : breach(rule))
__attribute__((noreturn)) void breach(const char *rule);

/* `columns` runs of `width` bytes. */
struct access {
    char *start;
    int64_t width, pitch, columns;
    bool writes;
};

enum { A, B, C, ACCESSES = 6 };

extern struct test_device *test_device;

/* A copy goes from access A to access C. */
struct submission {
    enum action action;
    bool is_step;
    gpublas_op op;
    gpublas_step step;
    struct access accesses[ACCESSES];
    char **items[ACCESSES]; /* of a listed batch */
    uint64_t checksum;      /* of an upload's source */
    int event;
};

struct queue {
    gpublas_device *device;
    pthread_cond_t changed;
    struct submission ring[GPUBLAS_EVENTS];
    int64_t submitted, finished, seen;
    uint64_t seed;
};

struct gpublas_device {
    int index;
    struct device_control *control;
    atomic_bool in_use, lost;
    char *pinned;
    pthread_mutex_t lock;
    struct queue queues[GPUBLAS_QUEUES];
};

/* memory.c */
void *memory_create(int device, size_t bytes, bool of_program);
size_t memory_destroy(void *handle);
int memory_locate(const void *address);
void memory_await_program(int device);

bool memory_is_of_program(const void *address);
/* Where the bytes really are. All that the access touches must lie in one buffer of this device. */
char *memory_resolve(int device, const void *memory, int64_t offset, const struct access *access);
bool accesses_conflict(const struct access *a, const struct access *b);

/* queue.c */
void queues_start(gpublas_device *device);
void queue_submit(gpublas_device *device, int queue, const struct submission *submission);
/* The submission that carries this event, or NULL if it is not finished. */
struct submission *queue_poll(gpublas_device *device, int queue, int event);
void queues_finish(gpublas_device *device);
bool queues_are_idle(gpublas_device *device);
void submission_spoil(const struct submission *submission);

/* operation.c */
struct submission operation_describe(gpublas_device *device, const gpublas_op *op);

/* blas.c */
bool library_open(void);
typedef void library_routine();
library_routine *library_find(char type, const char *name);
double complex load(gpublas_type type, const char *array, int64_t index);
void store(gpublas_type type, char *array, int64_t index, double complex value);
void blas_compute(const struct submission *submission);

/* steps.c */
struct submission step_describe(gpublas_device *device, const gpublas_step *step);
void step_compute(const struct submission *submission);

#endif
