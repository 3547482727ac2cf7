if HAVE_CUDA
pkglib_LTLIBRARIES += plugins/cublas.la
plugins_cublas_la_SOURCES = \
	plugins/cublas/blas.c plugins/cublas/device.h plugins/cublas/errors.c plugins/cublas/libraries.c \
	plugins/cublas/libraries.h plugins/cublas/plugin.c plugins/cublas/solver.c
plugins_cublas_la_CPPFLAGS = $(AM_CPPFLAGS) $(CUDA_CFLAGS)
plugins_cublas_la_LDFLAGS = $(PLUGIN_LDFLAGS)
plugins_cublas_la_LIBADD = $(CUDA_LIBS) -ldl
endif

if HAVE_OPENBLAS
pkglib_LTLIBRARIES += plugins/openblas.la
plugins_openblas_la_SOURCES = plugins/openblas/plugin.c
plugins_openblas_la_LDFLAGS = $(PLUGIN_LDFLAGS)
plugins_openblas_la_LIBADD = -ldl
endif

# The library looks for plugins and the helper beside itself, in the build tree as well.
all-local: libgpublas.la $(helper_PROGRAMS)
	$(AM_V_at)rm -f .libs/gpublas && $(LN_S) ../plugins/.libs .libs/gpublas
	$(AM_V_at)$(MKDIR_P) plugins/.libs && $(LN_S) -f ../../helper/gpublas-helper plugins/.libs
