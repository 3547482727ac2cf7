ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/include
AM_CFLAGS = -std=gnu11 -Wall -Wextra -fvisibility=hidden -pthread
CORE_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/libgpublas
PLUGIN_LDFLAGS = -module -avoid-version -shared

lib_LTLIBRARIES =
pkglib_LTLIBRARIES =
noinst_LTLIBRARIES =
noinst_PROGRAMS =
noinst_DATA =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = LICENSE bootstrap docs $(notdir $(wildcard $(srcdir)/*.md))

include_HEADERS = include/gpublas.h
pkginclude_HEADERS = include/gpublas/batch.h include/gpublas/plugin.h

include libgpublas/local.mk
include compat/local.mk
include helper/local.mk
include plugins/local.mk
include plugins/opencl.mk
include problems/local.mk
include tools/local.mk
include bench/local.mk
include examples/local.mk
include tests/local.mk
include packaging/local.mk
