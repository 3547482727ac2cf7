/* Several devices, and MPI ranks. */
#include "scenario.h"

/* Slow devices, so that the cost model shares all but the smallest calls. */
#define UNEQUAL "TEST_DEVICE_GFLOPS=1,3"

static struct problem shareable(enum level3 routine) {
    struct problem problem = problem_random(routine, routine_has_type(routine, 'd') ? 'd' : 'c', 1);
    problem.m = random_between(150, 200);
    problem.n = random_between(150, 200);
    problem.k = 100;
    problem.batch = routine >= BATCH ? 7 : 1;
    problem.beta = 0.5;
    problem_fill(&problem);
    return problem;
}

SCENARIO(shares_follow_the_speeds, UNEQUAL) {
    assert_int_equal(multiply(512).devices, 3);
    assert_int_equal(device(1)->bytes_down, 3 * device(0)->bytes_down);
    assert_int_equal(multiply(8).devices, 2);
}

SCENARIO(one_device_fails_midway, UNEQUAL, .may_warn = true) {
    for (enum level3 routine = 0; routine < ROUTINES; routine++) {
        struct problem problem = shareable(routine);
        assert_int_equal(solve(&problem).devices, 3);
        fail_next((int)routine % 2, 1U << WAIT, (int)random_between(1, 3), GPUBLAS_FAILED);
        assert_string_equal(solve(&problem).reason, "fault");
        problem_destroy(&problem);
    }
    assert_in_range(lines_saying(""), 1, 2);
}

SCENARIO(the_others_carry_on_after_a_device_is_given_up, "TEST_DEVICE_GFLOPS=1,3,2", .may_warn = true) {
    while (!lines_saying("for good")) {
        fail_next(1, 1U << DOWNLOAD, 1, GPUBLAS_LOST);
        assert_string_equal(multiply(400).reason, "fault");
    }
    assert_int_equal(multiply(400).devices, 5);
    assert_int_equal(multiply(8).devices, 4);
}

SCENARIO(a_device_that_cannot_open_is_passed_over, UNEQUAL, .says = "the test asked for a failure") {
    fail_next(0, 1U << OPEN, 1, GPUBLAS_FAILED);
    assert_int_equal(multiply(300).devices, 2);
}

SCENARIO(auto_takes_the_fastest_gpu_and_opens_no_other, "GPUBLAS_BACKEND= TEST_DEVICE_GFLOPS=0,300,10000",
         EAGER_PROFILE) {
    assert_int_equal(multiply(200).devices, 4);
    assert_int_equal(device(0)->actions[OPEN] + device(1)->actions[OPEN], 0);
}

SCENARIO(auto_opens_no_gpu_that_can_run_nothing, "GPUBLAS_BACKEND= TEST_DEVICE_GFLOPS=0 GPUBLAS_MIN_SIZE=1") {
    skip_under_sanitizers("the installed drivers would be loaded");
    assert_string_not_equal(multiply(20).backend, "testdevice");
    assert_int_equal(device(0)->actions[OPEN], 0);
}

SCENARIO(concurrent_callers_spread, "TEST_DEVICE_GFLOPS=1,1") {
    assert_int_equal(multiply(300).devices, 3);
    hold(RUN);
    pthread_t other = spawn(multiply_uncounted, 8);
    await_hold();
    assert_int_equal(multiply(8).devices, 2);
    let_go();
    pthread_join(other, NULL);
}

SCENARIO(pinned_memory_stays_under_256_mib, "TEST_DEVICE_GFLOPS=1,1,1,1") {
    int64_t pinned = 0;
    assert_int_equal(multiply(400).devices, 15);
    for (int i = 0; i < MOST_TEST_DEVICES; i++)
        pinned += device(i)->pinned_bytes;
    assert_in_range(pinned, 1, 256 * MIB - 1);
}

SCENARIO(a_list_chooses_the_devices, "TEST_DEVICE_GFLOPS=1,1,1 GPUBLAS_DEVICE=2,0") {
    assert_int_equal(multiply(300).devices, 5);
    assert_int_equal(device(1)->actions[OPEN], 0);
}

SCENARIO(a_device_that_is_not_there, "GPUBLAS_DEVICE=1", .says = "names device 1, but the last is 0") {
    assert_went(multiply(9), "host", "unavailable");
}

SCENARIO(calls_are_split_over_two_pocl_devices, "GPUBLAS_BACKEND=opencl GPUBLAS_DEVICE=0,1",
         .may_warn = true) {
    skip_under_sanitizers("the installed drivers would be loaded");
    setenv("POCL_DEVICES", "pthread pthread", true);
    setenv("OCL_ICD_VENDORS", "pocl.icd", true);
    if (strcmp(multiply(8).reason, "unavailable") == 0)
        skip_because("PoCL or the opencl plugin is missing");
    static const enum level3 routines[] = {GEMM, SYRK, TRSM};
    for (int i = 0; i < COUNT_OF(routines); i++) {
        struct problem problem = shaped(routines[i], 'd', 900, 900, 900);
        gpublas_counter counter = solve(&problem);
        assert_went(counter, "opencl", "forced");
        assert_int_equal(counter.devices, 3);
        problem_destroy(&problem);
    }
    assert_int_equal(lines_saying(""), 0);
}

#define THREE "TEST_DEVICE_GFLOPS=1,1,1 GPUBLAS_THREADS= OPENBLAS_NUM_THREADS=2 "

/* With more ranks than cores, a rank has no worker. */
static void assert_rank_takes(int index) {
    skip_under_sanitizers("the sanitizers have threads of their own");
    assert_int_equal(multiply(400).devices, 1U << index);
    assert_int_equal(threads_named("gpublas"), 0);
}

SCENARIO(an_open_mpi_rank, THREE "OMPI_COMM_WORLD_LOCAL_RANK=2 OMPI_COMM_WORLD_LOCAL_SIZE=600") {
    assert_rank_takes(2);
}

SCENARIO(an_mpich_rank, THREE "MPI_LOCALRANKID=4 MPI_LOCALNRANKS=600") {
    assert_rank_takes(1);
}

SCENARIO(a_slurm_rank, THREE "SLURM_LOCALID=1 SLURM_STEP_TASKS_PER_NODE=600(x2),8") {
    assert_rank_takes(1);
}

SCENARIO(a_slurm_rank_on_a_later_node,
         THREE "SLURM_LOCALID=2 SLURM_NODEID=2 SLURM_STEP_TASKS_PER_NODE=1(x2),600") {
    assert_rank_takes(2);
}

SCENARIO(a_batch_script_is_no_rank, THREE "SLURM_LOCALID=0 SLURM_TASKS_PER_NODE=600") {
    assert_int_equal(multiply(400).devices, 7);
}

SCENARIO(mpirun_overrides_slurm,
         THREE "SLURM_LOCALID=0 OMPI_COMM_WORLD_LOCAL_RANK=2 OMPI_COMM_WORLD_LOCAL_SIZE=600") {
    assert_rank_takes(2);
}

SCENARIO(the_variable_overrides_the_rank, THREE "SLURM_LOCALID=1 GPUBLAS_DEVICE=2 OMP_NUM_THREADS=1") {
    assert_rank_takes(2);
}

SCENARIO(ranks_that_share_a_device_leave_half_its_memory, "MPI_LOCALRANKID=7 MPI_LOCALNRANKS=1024") {
    assert_went(multiply(500), "testdevice", "forced");
    assert_in_range(device(0)->peak_bytes, 1, 2 * MIB);
}
