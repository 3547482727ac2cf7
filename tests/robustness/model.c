/* The cost model's choices, on invented times. */
#include "route/model.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

/* Makes calls of one shape that take these microseconds on each side. Returns how many went to the device. */
static int calls_on_device(uint64_t shape, int calls, double on_host, double on_device) {
    int count = 0;
    for (int i = 0; i < calls; i++) {
        struct forecast forecast = {.shape = shape, .guess = {[SIDE_HOST] = 200e-6, [SIDE_DEVICE] = 300e-6}};
        model_correct(&forecast);
        bool trial;
        enum side side = model_choose(&forecast, &trial);
        model_learn(&forecast, side, 1e-6 * (side == SIDE_HOST ? on_host : on_device));
        count += side == SIDE_DEVICE;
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

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(measurements_overrule_guesses),
                                       cmocka_unit_test(a_close_second_is_tried_ever_more_rarely),
                                       cmocka_unit_test(a_passing_delay_does_not_lose_the_lead_for_long),
                                       cmocka_unit_test(a_lasting_delay_does)};
    return cmocka_run_group_tests_name("model", tests, NULL, NULL);
}
