# Tests that run whole programs.

program_scripts = \
	tests/programs/exports.sh tests/programs/command.sh tests/programs/run.sh tests/programs/report.sh \
	tests/programs/tune.sh tests/programs/moved.sh tests/programs/linking.sh tests/programs/dropin.sh \
	tests/programs/headers.sh tests/programs/cmake.sh tests/programs/blis.sh tests/programs/plugin.sh \
	tests/programs/demo.sh tests/programs/manual.sh tests/programs/stored_files.sh tests/programs/checkers.sh \
	tests/programs/binding.sh tests/programs/dropin_users.sh
scripts_by_backend = netlib numpy numpy_wheel examples
long_scripts_by_backend = lapack octave r gsl julia hpl scalapack scipy scipy_wheel

# An empty SCRIPT-BACKEND.each stands for SCRIPT.sh BACKEND.
TEST_EXTENSIONS += .each
EACH_LOG_COMPILER = bash -c 'name=$$(basename "$$1" .each); exec bash "$$0/$${name%-*}.sh" "$${name\#*-}"' \
	$(srcdir)/tests/programs
tests_by_backend = \
	tests/programs/netlib-clblast.each tests/programs/netlib-opencl.each \
	tests/programs/netlib-cublas.each tests/programs/netlib-openblas.each \
	tests/programs/numpy-clblast.each tests/programs/numpy-opencl.each \
	tests/programs/numpy-cublas.each tests/programs/numpy-openblas.each \
	tests/programs/numpy_wheel-clblast.each tests/programs/numpy_wheel-opencl.each \
	tests/programs/numpy_wheel-cublas.each tests/programs/numpy_wheel-openblas.each \
	tests/programs/examples-clblast.each tests/programs/examples-opencl.each \
	tests/programs/examples-cublas.each tests/programs/examples-openblas.each
BACKENDS = clblast opencl cublas openblas
long_tests = $(foreach script,$(long_scripts_by_backend),$(BACKENDS:%=tests/programs/$(script)-%.each))
$(tests_by_backend) $(long_tests):
	$(AM_V_at)$(MKDIR_P) $(@D) && touch $@

TESTS += $(tests_by_backend) $(program_scripts)
CLEANFILES += $(tests_by_backend) $(long_tests) $(long_tests:.each=.log) $(long_tests:.each=.trs) long-suite.log
EXTRA_DIST += \
	$(program_scripts) $(scripts_by_backend:%=tests/programs/%.sh) \
	$(long_scripts_by_backend:%=tests/programs/%.sh) tests/programs/common.sh tests/programs/mpi.sh \
	tests/programs/did_the_work.py tests/programs/sources tests/programs/released

check_DATA = tests/installed
tests/installed: $(lib_LTLIBRARIES) $(pkglib_LTLIBRARIES) helper/gpublas-helper$(EXEEXT) $(bin_PROGRAMS) $(dropin_DATA) $(described) \
		$(dist_julia_DATA) $(HEADERS)
	$(AM_V_GEN)rm -rf $@ && $(MAKE) -s install DESTDIR='$(abs_builddir)/$@' >/dev/null 2>tests/install.log || \
		{ cat tests/install.log; rm -rf $@; false; }

mostlyclean-local:
	rm -rf tests/installed tests/install.log

check-long:
	$(MAKE) check TESTS='$(long_tests)' TEST_SUITE_LOG=long-suite.log

.PHONY: check-long
