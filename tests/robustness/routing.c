/* Routing's decisions and the cost model's choices, on invented facts. */
#include "route/decide.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static struct model model;

/* Makes calls of one shape that take these microseconds on each side. Returns how many went to the device. */
static int calls_on_device(uint64_t shape, int calls, double on_host, double on_device) {
    int count = 0;
    for (int i = 0; i < calls; i++) {
        struct forecast forecast = {.shape = shape, .guess = {[ON_HOST] = 200e-6, [ON_DEVICE] = 300e-6}};
        model_correct(&model, &forecast);
        bool trial;
        enum target side = model_choose(&model, &forecast, &trial);
        model_learn(&model, &forecast, side, 1e-6 * (side == ON_HOST ? on_host : on_device));
        count += side == ON_DEVICE;
    }
    return count;
}

static void measurements_overrule_guesses(void **state) {
    (void)state;
    calls_on_device(1, 10, 900, 100);
    assert_int_equal(calls_on_device(1, 1000, 900, 100), 1000);
}

static void a_close_second_is_tried_ever_more_rarely(void **state) {
    (void)state;
    assert_in_range(calls_on_device(2, 2000, 200, 240), 5, 20);
    assert_in_range(calls_on_device(2, 10000, 200, 240), 1, 2);
}

static void a_passing_delay_does_not_lose_the_lead_for_long(void **state) {
    (void)state;
    calls_on_device(3, 100000, 220, 350);
    assert_true(calls_on_device(3, 6, 5000, 350) > 0);
    calls_on_device(3, 30, 220, 350);
    assert_in_range(calls_on_device(3, 100, 220, 350), 0, 4);
}

static void a_lasting_delay_does(void **state) {
    (void)state;
    calls_on_device(4, 1000, 220, 350);
    assert_in_range(calls_on_device(4, 1000, 5000, 350), 980, 1000);
}

static const struct demand product = {.work.flops = 1e9, .operations = OPERATION(GEMM), .fewest_flops = 1e6};

/* Under auto, for a call that a device would shorten by `saving`. */
static struct decision decide_with(struct device_facts devices, double saving) {
    static struct model untaught;
    struct forecast forecast = {.guess = {[ON_HOST] = saving + 0.01, [ON_DEVICE] = 0.01}};
    devices.may_start = true;
    devices.start_seconds = 0.3;
    model_correct(&untaught, &forecast);
    return decide(&(struct call_facts){&product, .rounds_to_nearest = true}, &devices, &forecast, &untaught);
}

static void a_device_starts_once_it_would_have_saved_a_little(void **state) {
    (void)state;
    assert_int_equal(decide_with((struct device_facts){.availability = NOT_STARTED}, 0.01).reason,
                     REASON_NOT_STARTED);
    assert_true(decide_with((struct device_facts){NOT_STARTED, .missed_seconds = 0.025}, 0.01).starts);
    assert_false(decide_with((struct device_facts){NOT_STARTED, .missed_seconds = 9}, -0.001).starts);
}

static void a_call_waits_for_the_start_only_if_that_is_cheaper(void **state) {
    (void)state;
    assert_true(decide_with((struct device_facts){.availability = NOT_STARTED}, 0.1).wait_seconds == 0);
    assert_true(decide_with((struct device_facts){.availability = NOT_STARTED}, 0.4).wait_seconds > 0.3);
    assert_true(decide_with((struct device_facts){STARTING, .starting_for = 0.25}, 0.1).wait_seconds > 0);
    assert_true(decide_with((struct device_facts){STARTING, .starting_for = 9}, 0.1).wait_seconds == 0);
}

static void a_call_queues_only_behind_less_than_it_saves(void **state) {
    (void)state;
    assert_int_equal(decide_with((struct device_facts){AVAILABLE, true, .backlog = 0.05}, 0.1).target,
                     ON_DEVICE);
    assert_int_equal(decide_with((struct device_facts){AVAILABLE, true, .backlog = 0.2}, 0.1).reason,
                     REASON_BUSY);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(measurements_overrule_guesses),
                                       cmocka_unit_test(a_close_second_is_tried_ever_more_rarely),
                                       cmocka_unit_test(a_passing_delay_does_not_lose_the_lead_for_long),
                                       cmocka_unit_test(a_lasting_delay_does),
                                       cmocka_unit_test(a_device_starts_once_it_would_have_saved_a_little),
                                       cmocka_unit_test(a_call_waits_for_the_start_only_if_that_is_cheaper),
                                       cmocka_unit_test(a_call_queues_only_behind_less_than_it_saves)};
    return cmocka_run_group_tests_name("routing", tests, NULL, NULL);
}
