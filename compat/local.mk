# libgpublas itself: the entry points over the core.

lib_LTLIBRARIES += libgpublas.la
libgpublas_la_SOURCES = \
	compat/dot_matrix.c compat/entry.h compat/plain.c compat/scipy.c compat/scipy64.c compat/spelling.h \
	compat/suffix64.c compat/cblas.inc compat/fortran.inc compat/lapack.inc libgpublas/api.c
libgpublas_la_CPPFLAGS = $(CORE_CPPFLAGS) -I$(srcdir)/compat
libgpublas_la_LIBADD = libgpublas/libcore.la
# Never unloaded: its threads and the drivers outlive any dlclose.
libgpublas_la_LDFLAGS = -version-info 0:0:0 -Wl,-z,nodelete -Wl,--as-needed
