# The gpublas command.

bin_PROGRAMS = gpublas
gpublas_SOURCES = \
	tools/bench.c tools/check.c tools/child.c tools/child.h tools/info.c \
	tools/kernel_timing.c tools/kernel_timing.h tools/main.c \
	tools/measure.c tools/measure.h tools/median.h tools/merge.c tools/merge.h tools/operands.c tools/operands.h \
	tools/plugin_device.c tools/plugin_device.h tools/report.c tools/run.c tools/search.c tools/search.h \
	tools/survey.c tools/survey.h tools/tune.c tools/verb.c tools/verb.h tools/verify.c \
	tools/workload.c tools/workload.h
gpublas_CPPFLAGS = $(CORE_CPPFLAGS) $(JANSSON_CFLAGS) \
	-DLIBDIR_FROM_BINDIR="\"$$(realpath -ms --relative-to='$(bindir)' '$(libdir)')\""
gpublas_LDADD = libgpublas/libcore.la $(JANSSON_LIBS) -lm
if HAVE_JANSSON
gpublas_CPPFLAGS += -DHAVE_JANSSON
endif
