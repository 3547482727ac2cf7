# libgpublas itself: the entry points over the core.

lib_LTLIBRARIES += libgpublas.la
libgpublas_la_SOURCES = \
	compat/arrivals.c compat/arrivals.h compat/arrivals.inc compat/dot_matrix.c compat/entry.h \
	compat/entry_points.inc compat/entry_set.h compat/exported.c compat/imports.c compat/imports.h \
	compat/redirect.c compat/spare.c compat/spare_addresses.inc libgpublas/api.c
libgpublas_la_CPPFLAGS = $(CORE_CPPFLAGS) -I$(srcdir)/compat
libgpublas_la_LIBADD = libgpublas/libcore.la
# Never unloaded: its threads and the drivers outlive any dlclose.
libgpublas_la_LDFLAGS = -version-info 0:0:0 -Wl,-z,nodelete -Wl,--as-needed
EXTRA_DIST += compat/dropin.c

# The drop-ins. libtool cannot make a linker script the .so name, so these are plain rules.
if HAVE_OPENBLAS
dropins = blas/libblas.so blas/libcblas.so blas/liblapack.so
dropin_libraries = blas/libblas.so.3 blas/libcblas.so.3 blas/liblapack.so.3
dropindir = $(pkglibdir)/blas
dropin_DATA = $(dropin_libraries) $(dropins)
CLEANFILES += $(dropin_DATA)

$(dropin_libraries): compat/dropin.c libgpublas.la
	$(AM_V_CCLD)$(MKDIR_P) blas && $(CC) $(CPPFLAGS) $(OPENBLAS_CFLAGS) -Wall -Wextra $(CFLAGS) $(LDFLAGS) \
		-shared -fPIC -o $@ $(srcdir)/compat/dropin.c -Wl,-soname,$(@F) -Wl,-rpath,'$$ORIGIN' \
		-Wl,--push-state,--no-as-needed .libs/libgpublas.so $(OPENBLAS_LIBS) -lc -Wl,--pop-state

# The linker takes no symbol from a library's dependencies, so the script names them.
$(dropins):
	$(AM_V_GEN)$(MKDIR_P) blas && echo 'INPUT($(@F).3 libgpublas.so.0 libopenblas.so.0)' >$@

# With this link, the one folder is enough on the link and load paths.
install-data-hook:
	cd '$(DESTDIR)$(dropindir)' && rm -f libgpublas.so.0 && $(LN_S) ../../libgpublas.so.0 .

uninstall-local:
	rm -f '$(DESTDIR)$(dropindir)/libgpublas.so.0'
endif
