# The helper process. It is installed beside the plugins, where the library finds it.

helperdir = $(pkglibdir)
helper_PROGRAMS = helper/gpublas-helper
helper_gpublas_helper_SOURCES = helper/main.c helper/open.c helper/open.h helper/serve.c helper/serve.h
helper_gpublas_helper_CPPFLAGS = $(CORE_CPPFLAGS)
helper_gpublas_helper_LDADD = libgpublas/libcore.la
