EXTRA_DIST += tests/cuda/beside_frameworks.py tests/cuda/frameworks_later.py tests/cuda/cuda.sh

if HAVE_CMOCKA
if HAVE_CUDA
check_PROGRAMS += tests/cuda/cuda
tests_cuda_cuda_SOURCES = tests/cuda/cuda_tests.h tests/cuda/main.c tests/cuda/pointers.c tests/cuda/scenarios.c
tests_cuda_cuda_CPPFLAGS = $(TEST_INCLUDES) $(CUDA_CFLAGS)
tests_cuda_cuda_LDFLAGS = $(TEST_LINK) -Wl,--as-needed
tests_cuda_cuda_LDADD = $(TEST_LIBS) $(CUDA_LIBS)
TESTS += tests/cuda/cuda.sh
endif
endif
