# The demo links OpenBLAS alone. The tests build the other examples against an installed tree.

EXTRA_DIST += \
	examples/demo.sh examples/gaussian_force.c examples/matrix_dot.c examples/pointer_batch.c \
	examples/row_major_product.c examples/strided_batch.c examples/cmake/CMakeLists.txt \
	examples/plugin/example.c

if HAVE_OPENBLAS
noinst_PROGRAMS += examples/demo
examples_demo_SOURCES = examples/demo.c
examples_demo_CPPFLAGS = $(OPENBLAS_CFLAGS)
examples_demo_LDADD = $(OPENBLAS_LIBS) -lm
endif
