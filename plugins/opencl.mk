# The two OpenCL plugins and the runtime that they share.

kernel_sources = \
	plugins/clruntime/dot.cl plugins/clruntime/element.cl plugins/clruntime/triangle.cl \
	plugins/opencl/async_turn.cl plugins/opencl/gemm.cl plugins/opencl/multiply.cl \
	plugins/opencl/runs.cl plugins/opencl/turn.cl plugins/opencl/staging.cl
EXTRA_DIST += $(kernel_sources)

# A kernel's source is embedded as the bytes of an array initialiser.
.cl.inc:
	$(AM_V_GEN)$(MKDIR_P) $(@D) && od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' >$@.tmp && mv $@.tmp $@

if HAVE_OPENCL
BUILT_SOURCES += $(kernel_sources:.cl=.inc)
CLEANFILES += $(kernel_sources:.cl=.inc)

noinst_LTLIBRARIES += plugins/libclruntime.la
plugins_libclruntime_la_SOURCES = \
	plugins/clruntime/cache.c plugins/clruntime/cache.h plugins/clruntime/devices.c \
	plugins/clruntime/dot.c plugins/clruntime/errors.c plugins/clruntime/kernels.c \
	plugins/clruntime/kernels.h plugins/clruntime/memory.c plugins/clruntime/programs.c \
	plugins/clruntime/queues.c plugins/clruntime/runtime.h plugins/clruntime/traits.c \
	plugins/clruntime/triangle.c
plugins_libclruntime_la_CPPFLAGS = $(AM_CPPFLAGS) -I$(builddir) $(OPENCL_CFLAGS)
plugins_libclruntime_la_LIBADD = $(OPENCL_LIBS) -ldl

pkglib_LTLIBRARIES += plugins/opencl.la
plugins_opencl_la_SOURCES = \
	plugins/opencl/choice.c plugins/opencl/defaults.c plugins/opencl/gemm.c \
	plugins/opencl/plugin.c plugins/opencl/tiling.c plugins/opencl/tiling.h
plugins_opencl_la_CPPFLAGS = $(plugins_libclruntime_la_CPPFLAGS)
plugins_opencl_la_LDFLAGS = $(PLUGIN_LDFLAGS)
plugins_opencl_la_LIBADD = plugins/libclruntime.la

if HAVE_CLBLAST
pkglib_LTLIBRARIES += plugins/clblast.la
plugins_clblast_la_SOURCES = \
	plugins/clblast/blast.h plugins/clblast/gemm.c plugins/clblast/parameters.c plugins/clblast/plugin.c
plugins_clblast_la_CPPFLAGS = $(plugins_libclruntime_la_CPPFLAGS) $(CLBLAST_CFLAGS)
plugins_clblast_la_LDFLAGS = $(PLUGIN_LDFLAGS)
plugins_clblast_la_LIBADD = plugins/libclruntime.la $(CLBLAST_LIBS)
endif
endif
