# The core, which the library and the gpublas command share.

noinst_LTLIBRARIES += libgpublas/libcore.la
libgpublas_libcore_la_SOURCES = \
	libgpublas/context.c libgpublas/context.h libgpublas/dispatch.c libgpublas/dispatch.h \
	libgpublas/family.h \
	libgpublas/backends/backend.h libgpublas/backends/choice.c libgpublas/backends/choice.h \
	libgpublas/backends/device.c libgpublas/backends/device.h libgpublas/backends/plugins.c \
	libgpublas/backends/plugins.h libgpublas/backends/start.c libgpublas/backends/start.h \
	libgpublas/base/copy.c libgpublas/base/copy.h libgpublas/base/cpu_budget.c libgpublas/base/cpu_budget.h \
	libgpublas/base/fp_mode.h libgpublas/base/lock.c libgpublas/base/lock.h libgpublas/base/log.c \
	libgpublas/base/log.h libgpublas/base/options.c libgpublas/base/options.h libgpublas/base/pool.c \
	libgpublas/base/pool.h libgpublas/base/process.c libgpublas/base/process.h libgpublas/base/profile.c \
	libgpublas/base/profile.h libgpublas/base/rank.c libgpublas/base/rank.h libgpublas/base/text.c \
	libgpublas/base/text.h libgpublas/base/util.h libgpublas/base/wait.c libgpublas/base/wait.h \
	libgpublas/call/arguments.def libgpublas/call/call.c libgpublas/call/call.h libgpublas/call/check.c \
	libgpublas/call/each_type.h libgpublas/call/element.h libgpublas/call/elementwise.inc \
	libgpublas/call/forms.inc libgpublas/call/op.c libgpublas/call/op.h libgpublas/call/pack.c \
	libgpublas/call/pack.h libgpublas/call/routine.c libgpublas/call/routine.h libgpublas/call/routines.def \
	libgpublas/call/rows.h libgpublas/call/task.c libgpublas/call/task.h libgpublas/call/view.c \
	libgpublas/call/view.h libgpublas/call/work.h \
	libgpublas/families/blas.c libgpublas/families/copy.c libgpublas/families/lapack.c \
	libgpublas/host/binding.c libgpublas/host/binding.h libgpublas/host/blas.c libgpublas/host/blas.h \
	libgpublas/host/kernels.c libgpublas/host/kernels.h libgpublas/host/kernels.inc libgpublas/host/run.c \
	libgpublas/host/run.h libgpublas/host/spelling.c libgpublas/host/spelling.h libgpublas/host/threads.c \
	libgpublas/host/threads.h \
	libgpublas/lapack/algebra.c libgpublas/lapack/algebra.h libgpublas/lapack/backup.c \
	libgpublas/lapack/backup.h libgpublas/lapack/driver.c libgpublas/lapack/driver.h \
	libgpublas/lapack/general.c libgpublas/lapack/general.h libgpublas/lapack/given.c \
	libgpublas/lapack/given.h libgpublas/lapack/hermitian.c libgpublas/lapack/hermitian.h \
	libgpublas/lapack/job.c libgpublas/lapack/job.h libgpublas/lapack/lines.c libgpublas/lapack/lines.h \
	libgpublas/lapack/memory.c libgpublas/lapack/memory.h libgpublas/lapack/polar.c \
	libgpublas/lapack/polar.h libgpublas/lapack/probe.c libgpublas/lapack/probe.h libgpublas/lapack/qr.c \
	libgpublas/lapack/qr.h libgpublas/lapack/signs.c libgpublas/lapack/signs.h libgpublas/lapack/singular.c \
	libgpublas/lapack/singular.h libgpublas/lapack/spectrum.c libgpublas/lapack/spectrum.h \
	libgpublas/lapack/streamed.c libgpublas/lapack/streamed.h libgpublas/lapack/systems.c \
	libgpublas/lapack/systems.h libgpublas/lapack/workspace.c libgpublas/lapack/workspace.h \
	libgpublas/lapack/drivers/condition.c libgpublas/lapack/drivers/geev.c libgpublas/lapack/drivers/gels.c \
	libgpublas/lapack/drivers/gelsd.c libgpublas/lapack/drivers/geqrf.c libgpublas/lapack/drivers/gesv.c \
	libgpublas/lapack/drivers/gesvd.c libgpublas/lapack/drivers/getrf.c libgpublas/lapack/drivers/invert.c \
	libgpublas/lapack/drivers/orgqr.c libgpublas/lapack/drivers/posv.c libgpublas/lapack/drivers/potrf.c \
	libgpublas/lapack/drivers/solve.c libgpublas/lapack/drivers/syevd.c libgpublas/lapack/drivers/syevr.c \
	libgpublas/lapack/drivers/sygvd.c \
	libgpublas/offload/dot.c libgpublas/offload/layout.c libgpublas/offload/layout.h \
	libgpublas/offload/lease.c libgpublas/offload/lease.h libgpublas/offload/level3.c \
	libgpublas/offload/offload.h libgpublas/offload/outcome.h libgpublas/offload/pipeline.c \
	libgpublas/offload/pipeline.h libgpublas/offload/plan.c libgpublas/offload/plan.h \
	libgpublas/offload/prefault.c libgpublas/offload/prefault.h libgpublas/offload/resident.c \
	libgpublas/offload/ring.c libgpublas/offload/ring.h libgpublas/offload/schedule.h \
	libgpublas/offload/schedule_product.c libgpublas/offload/schedule_triangle.c libgpublas/offload/stage.c \
	libgpublas/offload/stage.h \
	libgpublas/remote/channel.h libgpublas/remote/helper.c libgpublas/remote/helper.h \
	libgpublas/remote/listing.h libgpublas/remote/proxy.c libgpublas/remote/proxy.h \
	libgpublas/remote/spawn.c libgpublas/remote/spawn.h \
	libgpublas/report/counters.c libgpublas/report/counters.h libgpublas/report/reason.c \
	libgpublas/report/reason.h libgpublas/report/shared_file.c libgpublas/report/shared_file.h \
	libgpublas/report/summary.c libgpublas/report/summary.h libgpublas/report/tally.c \
	libgpublas/report/tally.h libgpublas/report/trace.c libgpublas/report/trace.h \
	libgpublas/route/cost.c libgpublas/route/cost.h libgpublas/route/decide.c libgpublas/route/decide.h \
	libgpublas/route/demand.h libgpublas/route/devices.c libgpublas/route/devices.h libgpublas/route/model.c \
	libgpublas/route/model.h libgpublas/route/route.c libgpublas/route/route.h libgpublas/route/rules.c \
	libgpublas/route/rules.h
libgpublas_libcore_la_CPPFLAGS = $(CORE_CPPFLAGS)
libgpublas_libcore_la_CFLAGS = $(AM_CFLAGS) -fno-math-errno $(VECTOR_CFLAGS)
libgpublas_libcore_la_LIBADD = -lltdl -ldl
