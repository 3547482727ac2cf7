# The core, which the library and the gpublas command share.

noinst_LTLIBRARIES += libgpublas/libcore.la
libgpublas_libcore_la_SOURCES = \
	libgpublas/dispatch.c libgpublas/dispatch.h libgpublas/execute.c libgpublas/execute.h \
	libgpublas/visit.c libgpublas/visit.h \
	libgpublas/backends/backend.h libgpublas/backends/device.c libgpublas/backends/device.h \
	libgpublas/backends/plugins.c libgpublas/backends/plugins.h libgpublas/backends/start.c \
	libgpublas/backends/start.h \
	libgpublas/base/copy.c libgpublas/base/copy.h libgpublas/base/fp_mode.h libgpublas/base/log.c \
	libgpublas/base/log.h libgpublas/base/options.c libgpublas/base/options.h libgpublas/base/process.c \
	libgpublas/base/process.h libgpublas/base/profile.c libgpublas/base/profile.h \
	libgpublas/base/share.c libgpublas/base/share.h libgpublas/base/team.c libgpublas/base/team.h \
	libgpublas/base/text.c libgpublas/base/text.h libgpublas/base/util.h \
	libgpublas/call/call.c libgpublas/call/call.h libgpublas/call/check.c libgpublas/call/each_type.h \
	libgpublas/call/element.h libgpublas/call/elementwise.inc libgpublas/call/op.c libgpublas/call/op.h \
	libgpublas/call/pack.c libgpublas/call/pack.h libgpublas/call/signature.c \
	libgpublas/call/signature.h libgpublas/call/task.c libgpublas/call/task.h libgpublas/call/view.c \
	libgpublas/call/view.h \
	libgpublas/host/binding.c libgpublas/host/binding.h libgpublas/host/blas.c libgpublas/host/blas.h \
	libgpublas/host/kernels.c libgpublas/host/kernels.h libgpublas/host/kernels.inc \
	libgpublas/host/run.c libgpublas/host/run.h libgpublas/host/threads.c libgpublas/host/threads.h \
	libgpublas/offload/backup.c libgpublas/offload/backup.h libgpublas/offload/dot.c \
	libgpublas/offload/fresh.c libgpublas/offload/fresh.h libgpublas/offload/lapack.c \
	libgpublas/offload/layout.c libgpublas/offload/layout.h libgpublas/offload/level3.c \
	libgpublas/offload/offload.h libgpublas/offload/pipeline.c libgpublas/offload/pipeline.h \
	libgpublas/offload/plan.c libgpublas/offload/plan.h libgpublas/offload/resident.c \
	libgpublas/offload/ring.c libgpublas/offload/ring.h libgpublas/offload/schedule.h \
	libgpublas/offload/schedule_product.c libgpublas/offload/schedule_triangle.c \
	libgpublas/offload/shrink.h libgpublas/offload/stage.c libgpublas/offload/stage.h \
	libgpublas/report/counters.c libgpublas/report/counters.h libgpublas/report/reason.c \
	libgpublas/report/reason.h libgpublas/report/shared_file.c libgpublas/report/shared_file.h \
	libgpublas/report/summary.c libgpublas/report/summary.h libgpublas/report/tally.c \
	libgpublas/report/tally.h libgpublas/report/trace.c libgpublas/report/trace.h \
	libgpublas/route/cost.c libgpublas/route/cost.h libgpublas/route/devices.c \
	libgpublas/route/devices.h libgpublas/route/model.c libgpublas/route/model.h \
	libgpublas/route/route.c libgpublas/route/route.h libgpublas/route/rules.c libgpublas/route/rules.h
libgpublas_libcore_la_CPPFLAGS = $(CORE_CPPFLAGS)
libgpublas_libcore_la_CFLAGS = $(AM_CFLAGS) $(VECTOR_CFLAGS)
libgpublas_libcore_la_LIBADD = -lltdl -ldl
