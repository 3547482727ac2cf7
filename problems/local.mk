# Calls with known answers, for the command's bench and check, and for the tests.
noinst_LTLIBRARIES += problems/libproblems.la
problems_libproblems_la_SOURCES = \
	problems/equation.h problems/flavours.c problems/invoke.c problems/matrix.c problems/matrix.h \
	problems/problem.c problems/problem.h problems/random.c problems/random.h problems/reference.c \
	problems/residual.c problems/residual.h problems/system.c problems/system.h \
	problems/equations/linear.c problems/equations/orthogonal.c problems/equations/spectral.c
problems_libproblems_la_CPPFLAGS = $(CORE_CPPFLAGS)
problems_libproblems_la_LIBADD = -lm -ldl
