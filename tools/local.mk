# The gpublas command.

bin_PROGRAMS = gpublas
gpublas_SOURCES = \
	tools/main.c \
	tools/shared/child.c tools/shared/child.h tools/shared/merge.c tools/shared/merge.h \
	tools/shared/survey.c tools/shared/survey.h tools/shared/verb.c tools/shared/verb.h \
	tools/timing/kernel_timing.c tools/timing/kernel_timing.h tools/timing/measure.c tools/timing/measure.h \
	tools/timing/median.h tools/timing/operands.c tools/timing/operands.h tools/timing/plugin_device.c \
	tools/timing/plugin_device.h tools/timing/search.c tools/timing/search.h tools/timing/workload.c \
	tools/timing/workload.h \
	tools/verbs/bench.c tools/verbs/check.c tools/verbs/info.c tools/verbs/report.c tools/verbs/run.c \
	tools/verbs/tune.c
gpublas_CPPFLAGS = $(CORE_CPPFLAGS) -I$(srcdir) -I$(srcdir)/tools $(JANSSON_CFLAGS) \
	-DLIBDIR_FROM_BINDIR="\"$$(realpath -ms --relative-to='$(bindir)' '$(libdir)')\""
gpublas_LDADD = problems/libproblems.la libgpublas/libcore.la $(JANSSON_LIBS) -lm
if HAVE_JANSSON
gpublas_CPPFLAGS += -DHAVE_JANSSON
endif
