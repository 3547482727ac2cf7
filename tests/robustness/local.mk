EXTRA_DIST += tests/robustness/common.sh $(robustness_scripts)
robustness_scripts = tests/robustness/lapack.sh

# Without -rpath, libtool would make an archive of a library that is never installed.
TEST_MODULE = -module -avoid-version -shared -rpath /nowhere

if HAVE_CMOCKA
check_LTLIBRARIES += tests/robustness/device/testdevice.la
tests_robustness_device_testdevice_la_SOURCES = \
	tests/robustness/device/blas.c tests/robustness/device/control.h tests/robustness/device/device.h \
	tests/robustness/device/lapack.c tests/robustness/device/memory.c tests/robustness/device/operation.c \
	tests/robustness/device/plugin.c tests/robustness/device/queue.c
tests_robustness_device_testdevice_la_LDFLAGS = $(TEST_MODULE)
tests_robustness_device_testdevice_la_LIBADD = -ldl

check_LTLIBRARIES += tests/libsystems.la
tests_libsystems_la_SOURCES = tests/support/residual.c tests/support/system.c tests/support/system.h
tests_libsystems_la_CPPFLAGS = $(TEST_INCLUDES)

check_PROGRAMS += tests/robustness/lapack
tests_robustness_lapack_SOURCES = tests/robustness/lapack.c
tests_robustness_lapack_CPPFLAGS = $(TEST_INCLUDES)
tests_robustness_lapack_LDFLAGS = $(TEST_LINK)
tests_robustness_lapack_LDADD = tests/libsystems.la $(TEST_LIBS)

TESTS += $(robustness_scripts)
endif
