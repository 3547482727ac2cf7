# What other build systems, languages and package managers need.

cmakedir = $(libdir)/cmake/gpublas
pkgconfig_DATA = packaging/gpublas.pc
cmake_DATA = packaging/gpublasConfig.cmake packaging/gpublasConfigVersion.cmake
juliadir = $(pkglibdir)
dist_julia_DATA = packaging/gpublas.jl
dist_man_MANS = man/gpublas.1 man/gpublas.7

described = $(pkgconfig_DATA) $(cmake_DATA)
CLEANFILES += $(described)
EXTRA_DIST += \
	$(described:=.in) debian/changelog debian/control debian/copyright debian/gpublas.docs \
	debian/gpublas.install debian/libgpublas-blas3.alternatives.in debian/libgpublas-blas3.install \
	debian/libgpublas-dev.examples debian/libgpublas-dev.install debian/libgpublas0.install \
	debian/libgpublas0.lintian-overrides debian/clean debian/not-installed debian/rules debian/source/format

if HAVE_OPENBLAS
host_blas = openblas
endif

# Paths are relative, so that the installed tree can be moved. Under /usr the loader needs no run path.
$(described): packaging/%: packaging/%.in Makefile
	$(AM_V_GEN)$(MKDIR_P) packaging && sed \
		-e 's|@''VERSION@|$(VERSION)|' -e 's|@''HOST_BLAS@|$(host_blas)|' \
		-e 's|@''RUN_PATH@|$(if $(filter /usr,$(prefix)),,-Wl,-rpath,$${libdir})|' \
		-e "s|@""LIBDIR_FROM_PKGCONFIGDIR@|$$(realpath -ms --relative-to='$(pkgconfigdir)' '$(libdir)')|" \
		-e "s|@""INCLUDEDIR_FROM_LIBDIR@|$$(realpath -ms --relative-to='$(libdir)' '$(includedir)')|" \
		$< >$@
