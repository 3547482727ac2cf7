TESTS =
check_PROGRAMS =
check_LTLIBRARIES =
TEST_EXTENSIONS = .sh .backend
SH_LOG_COMPILER = bash
EXTRA_DIST += tests/common.sh tests/conformance.sh

# Test programs find the library relative to themselves, so that a copied build runs elsewhere.
TEST_INCLUDES = $(CORE_CPPFLAGS) -I$(srcdir) $(CMOCKA_CFLAGS)
TEST_LINK = -no-install -Wl,-rpath,'$$ORIGIN/../.libs:$$ORIGIN/../../.libs:$$ORIGIN/../../../.libs'
TEST_LIBS = tests/libsupport.la libgpublas.la $(CMOCKA_LIBS) -lm -ldl

if HAVE_CMOCKA
check_LTLIBRARIES += tests/libsupport.la
tests_libsupport_la_SOURCES = \
	tests/support/harness.c tests/support/harness.h tests/support/systems.c libgpublas/call/routine.c
tests_libsupport_la_CPPFLAGS = $(TEST_INCLUDES)
tests_libsupport_la_LIBADD = problems/libproblems.la

check_PROGRAMS += tests/conformance/conformance
tests_conformance_conformance_SOURCES = \
	tests/conformance/batches.c tests/conformance/conformance.h tests/conformance/dot.c \
	tests/conformance/level3.c tests/conformance/main.c tests/conformance/special_values.c
tests_conformance_conformance_CPPFLAGS = $(TEST_INCLUDES)
tests_conformance_conformance_LDFLAGS = $(TEST_LINK)
tests_conformance_conformance_LDADD = $(TEST_LIBS)

check_PROGRAMS += tests/conformance/lapack
tests_conformance_lapack_SOURCES = tests/conformance/lapack.c
tests_conformance_lapack_CPPFLAGS = $(TEST_INCLUDES)
tests_conformance_lapack_LDFLAGS = $(TEST_LINK)
tests_conformance_lapack_LDADD = $(TEST_LIBS)

# An empty NAME.backend stands for the conformance suite on that backend.
backend_tests = \
	tests/conformance/clblast.backend tests/conformance/opencl.backend tests/conformance/cublas.backend \
	tests/conformance/openblas.backend
BACKEND_LOG_COMPILER = bash -c 'exec "$$0" "$$(basename "$$1" .backend)"' $(srcdir)/tests/conformance.sh
TESTS += $(backend_tests)
CLEANFILES += $(backend_tests)
$(backend_tests):
	$(AM_V_at)$(MKDIR_P) $(@D) && touch $@
endif

include tests/cuda/local.mk
include tests/robustness/local.mk
include tests/programs/local.mk

clean-local:
	rm -rf tests/cache
