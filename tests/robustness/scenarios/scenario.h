/* Tests that each need a process of their own, and what they share. */
#ifndef TESTS_SCENARIO_H
#define TESTS_SCENARIO_H

#include "../../support/harness.h"
#include "../device/control.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct scenario {
    const char *name, *file;
    void (*run)(void);
    const char *settings; /* NAME=value, separated by spaces; they follow GPUBLAS_BACKEND=testdevice */
    const char *profile;  /* the lines of a machine profile, after its version */
    const char *says;     /* if set, gpublas must print one line, which holds this; if not, none */
    bool may_warn;        /* the scenario looks at stderr itself */
    bool aborts;
    struct scenario *next;
};

void scenario_add(struct scenario *scenario);

/* SCENARIO(name, .field = value, ...) { the test } */
#define SCENARIO(function, ...)                                                                              \
    static void function(void);                                                                              \
    __attribute__((constructor)) static void add_##function(void) {                                          \
        static struct scenario scenario = {.name = #function, __FILE__, function, __VA_ARGS__};              \
        scenario_add(&scenario);                                                                             \
    }                                                                                                        \
    static void function(void)

/* A profile under which `auto` starts the device for its first sizeable call, and waits for it. */
#define EAGER_PROFILE "[host]\ndgemm_mflops_per_core = 100\ndevice_start_ms = 1\n"

/* Ends the process. */
__attribute__((noreturn)) void skip_because(const char *reason);
void skip_under_sanitizers(const char *reason);

/* How many lines of gpublas's on this scenario's stderr hold this text. */
int lines_saying(const char *text);

/* dlopen, of a file below the build's tests/robustness. */
void *load_from_build(const char *file);

/* Makes the program look like one that uses a GPU itself. */
void load_cuda(void);
/* A function of the test device's plugin, which this loads into the program. */
void *plugin_function(const char *name);

/* Gives this process, and the helpers that it starts, a fresh test device. */
void rig_create(void);
struct test_device *rig(void);
struct device_control *device(int index);
bool device_is_loaded(void);
void fail_next(int index, unsigned actions, int countdown, int status);
void await_end_of(int process);
void hold(enum action action);
void await_hold(void);
void let_go(void);
/* From another thread, after a pause. */
void let_go_soon(void);

/* Filled, column-major, untransposed, with a beta that shows if it is applied twice. */
struct problem shaped(enum level3 routine, char type, int64_t m, int64_t n, int64_t k);

/* Calls, checks the result and restores the output. Returns the call's counter. */
gpublas_counter solve(const struct problem *problem);

/* The same for a fresh dgemm of this order. */
gpublas_counter multiply(int64_t order);

/* The same as a thread's function, with the order as its argument. It leaves the counters alone. */
void *multiply_uncounted(void *order);

void multiply_until_done_by(const char *backend);
int64_t calls_done_by(const char *backend);

/* A ddot of seeded vectors, checked. */
double checked_dot(int64_t length);

/* Goes through each type of each routine, from a zeroed start. */
struct variant {
    enum level3 routine;
    char type;
};
bool next_variant(struct variant *variant);

pthread_t spawn(void *(*run)(void *), intptr_t argument);

/* Returns true in a new child, which ends with _exit. The parent waits, and demands that it succeeded. */
bool in_child(void);

/* The entries of a folder such as /proc/self/task. */
int entries_in(const char *folder);

int threads_named(const char *name);
/* A number from a file such as /proc/self/status. */
int64_t status_number(const char *path, const char *field, int base);

#endif
