robustness_scripts = \
	tests/robustness/cache.sh tests/robustness/conformance.sh tests/robustness/lapack.sh \
	tests/robustness/reports.sh tests/robustness/scenarios.sh tests/robustness/surroundings.sh \
	tests/robustness/variables.sh
EXTRA_DIST += $(robustness_scripts) tests/robustness/common.sh tests/robustness/loaded_late.py

# .ci/sanitize runs these.
EXTRA_DIST += \
	tests/robustness/oclgrind.sh tests/robustness/thread_sanitizer.supp \
	tests/fuzz/options.c tests/fuzz/profile.c tests/fuzz/rules.c tests/fuzz/run.sh

# Without -rpath, libtool would make an archive of a library that is never installed.
TEST_MODULE = -module -avoid-version -shared -rpath /nowhere

if HAVE_CMOCKA
check_LTLIBRARIES += tests/robustness/device/testdevice.la
tests_robustness_device_testdevice_la_SOURCES = \
	tests/robustness/device/blas.c tests/robustness/device/control.h tests/robustness/device/device.h \
	tests/robustness/device/steps.c tests/robustness/device/memory.c tests/robustness/device/operation.c \
	tests/robustness/device/plugin.c tests/robustness/device/queue.c
tests_robustness_device_testdevice_la_LDFLAGS = $(TEST_MODULE)
tests_robustness_device_testdevice_la_LIBADD = -ldl

check_LTLIBRARIES += tests/robustness/module.la
tests_robustness_module_la_SOURCES = tests/robustness/module.c
tests_robustness_module_la_LDFLAGS = $(TEST_MODULE)

check_LTLIBRARIES += tests/robustness/serial_blas.la
tests_robustness_serial_blas_la_SOURCES = tests/robustness/serial_blas.c
tests_robustness_serial_blas_la_LDFLAGS = $(TEST_MODULE)

# In a folder of its own, where no search path finds it.
check_LTLIBRARIES += tests/robustness/cuda_driver/libcuda.la
tests_robustness_cuda_driver_libcuda_la_SOURCES = tests/robustness/cuda_driver/driver.c
tests_robustness_cuda_driver_libcuda_la_LDFLAGS = -version-info 1 -rpath /nowhere

check_PROGRAMS += tests/robustness/scenarios/scenarios
tests_robustness_scenarios_scenarios_SOURCES = \
	tests/robustness/scenarios/arguments.c tests/robustness/scenarios/copies.c \
	tests/robustness/scenarios/devices.c tests/robustness/scenarios/faults.c \
	tests/robustness/scenarios/helper.c tests/robustness/scenarios/hosts.c tests/robustness/scenarios/life.c \
	tests/robustness/scenarios/main.c tests/robustness/scenarios/manners.c \
	tests/robustness/scenarios/program.c tests/robustness/scenarios/resident.c \
	tests/robustness/scenarios/routing.c tests/robustness/scenarios/scale.c \
	tests/robustness/scenarios/scenario.c tests/robustness/scenarios/scenario.h \
	tests/robustness/scenarios/signs.c tests/robustness/scenarios/threads.c \
	tests/robustness/scenarios/wrong_results.c
tests_robustness_scenarios_scenarios_CPPFLAGS = $(TEST_INCLUDES)
tests_robustness_scenarios_scenarios_LDFLAGS = $(TEST_LINK) -export-dynamic
tests_robustness_scenarios_scenarios_LDADD = $(TEST_LIBS)

check_PROGRAMS += tests/robustness/caller
tests_robustness_caller_SOURCES = tests/robustness/caller.c
tests_robustness_caller_CPPFLAGS = $(TEST_INCLUDES)
tests_robustness_caller_LDFLAGS = $(TEST_LINK)
tests_robustness_caller_LDADD = $(TEST_LIBS)

check_PROGRAMS += tests/robustness/routing
tests_robustness_routing_SOURCES = tests/robustness/routing.c
tests_robustness_routing_CPPFLAGS = $(CORE_CPPFLAGS) $(CMOCKA_CFLAGS)
tests_robustness_routing_LDADD = libgpublas/libcore.la $(CMOCKA_LIBS)

TESTS += $(robustness_scripts) tests/robustness/routing
endif
