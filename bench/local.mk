noinst_PROGRAMS += bench/copy_time bench/small_call
bench_copy_time_SOURCES = bench/copy_time.c
bench_copy_time_CPPFLAGS = $(CORE_CPPFLAGS)
bench_copy_time_LDADD = libgpublas/libcore.la
bench_small_call_SOURCES = bench/small_call.c
bench_small_call_LDADD = -ldl

if HAVE_OPENCL
if HAVE_CLBLAST
noinst_LTLIBRARIES += bench/plain_clblast.la
bench_plain_clblast_la_SOURCES = bench/plain_clblast.c
bench_plain_clblast_la_CPPFLAGS = $(AM_CPPFLAGS) $(OPENCL_CFLAGS) $(CLBLAST_CFLAGS)
# Libtool makes a shared object only for something that has a place to be installed in.
bench_plain_clblast_la_LDFLAGS = $(PLUGIN_LDFLAGS) -rpath /nowhere
bench_plain_clblast_la_LIBADD = $(CLBLAST_LIBS) $(OPENCL_LIBS)
endif
endif

EXTRA_DIST += bench/cases.py bench/chart.py bench/linalg.py bench/programs.py bench/sweep.py
