AC_PREREQ([2.69])
AC_INIT([gpublas], [0.1.0])
AC_CONFIG_SRCDIR([libgpublas/dispatch.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])
AC_PROG_CC
AM_PROG_AR
AC_PROG_LN_S
LT_INIT([dlopen disable-static])
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

AC_CHECK_HEADER([ltdl.h], [], [AC_MSG_ERROR([libltdl is required; install libltdl-dev])])

dnl Lets complex products vectorise; division keeps its range.
saved_CFLAGS=$CFLAGS
CFLAGS="$CFLAGS -Werror -fcx-fortran-rules"
AC_COMPILE_IFELSE([AC_LANG_SOURCE([int unused;])], [AC_SUBST([VECTOR_CFLAGS], ['-fcx-fortran-rules -fvect-cost-model=dynamic'])])
CFLAGS=$saved_CFLAGS

dnl GPUBLAS_OPTIONAL(option, VARIABLE, pkg-config modules, Debian package, description)
AC_DEFUN([GPUBLAS_OPTIONAL], [
  AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [do not build $5])])
  AS_IF([test "$with_$1" = no], [have_$1="no: --without-$1 was given"],
    [PKG_CHECK_MODULES([$2], [$3], [have_$1=yes], [have_$1="no: pkg-config does not find $3; install $4"])])
  AS_IF([test "$with_$1" = yes && test "$have_$1" != yes], [AC_MSG_ERROR([cannot build $5 - $have_$1])])
  AM_CONDITIONAL([HAVE_$2], [test "$have_$1" = yes])
])
GPUBLAS_OPTIONAL([opencl], [OPENCL], [OpenCL], [ocl-icd-opencl-dev], [the OpenCL plugins])
GPUBLAS_OPTIONAL([clblast], [CLBLAST], [clblast], [libclblast-dev], [the clblast plugin])
GPUBLAS_OPTIONAL([openblas], [OPENBLAS], [openblas], [libopenblas-dev], [the openblas plugin and the drop-ins])
GPUBLAS_OPTIONAL([jansson], [JANSSON], [jansson], [libjansson-dev], [the merging of reports])
GPUBLAS_OPTIONAL([cmocka], [CMOCKA], [cmocka], [libcmocka-dev], [the tests written in C])
AS_IF([test "$have_clblast" = yes && test "$have_opencl" != yes], [have_clblast="no: it needs OpenCL"])

AC_ARG_WITH([cuda], [AS_HELP_STRING([--with-cuda=DIR], [the CUDA Toolkit, for the cublas plugin
  (default: $CUDA_HOME, $CUDA_PATH, /usr/local/cuda or the system's folders)])])
AS_CASE([$with_cuda], [yes | ''], [cuda_home=${CUDA_HOME:-${CUDA_PATH:-/usr/local/cuda}}], [cuda_home=$with_cuda])
AS_IF([test -d "$cuda_home/include"], [
  CUDA_CFLAGS="-isystem $cuda_home/include"
  for cuda_lib in "$cuda_home/lib64" "$cuda_home/lib"; do test -d "$cuda_lib" && break; done
  CUDA_LIBS="-L$cuda_lib -L$cuda_lib/stubs -Wl,-rpath,$cuda_lib"
])
CUDA_LIBS="$CUDA_LIBS -lcuda"
AS_IF([test "$with_cuda" = no], [have_cuda="no: --without-cuda was given"], [
  AC_MSG_CHECKING([for the CUDA Toolkit])
  saved_CPPFLAGS=$CPPFLAGS saved_LIBS=$LIBS
  CPPFLAGS="$CPPFLAGS $CUDA_CFLAGS" LIBS="$CUDA_LIBS -lcublas $LIBS"
  AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <cublas_v2.h>
#include <cuda.h>
#include <cusolverDn.h>]], [[return cuCtxGetId(0, 0) + cublasSdot_64(0, 0, 0, 0, 0, 0, 0);]])],
    [have_cuda=yes], [have_cuda="no: no CUDA Toolkit 12 or later in $cuda_home; use --with-cuda=DIR"])
  CPPFLAGS=$saved_CPPFLAGS LIBS=$saved_LIBS
  AC_MSG_RESULT([${have_cuda%%:*}])
  AS_IF([test -n "$with_cuda" && test "$have_cuda" != yes], [AC_MSG_ERROR([cannot build the cublas plugin - $have_cuda])])
])
AC_SUBST([CUDA_CFLAGS])
AC_SUBST([CUDA_LIBS])
AM_CONDITIONAL([HAVE_CUDA], [test "$have_cuda" = yes])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

cat <<END

gpublas $PACKAGE_VERSION will build:
  cublas plugin      $have_cuda
  opencl plugin      $have_opencl
  clblast plugin     $have_clblast
  openblas plugin    $have_openblas
  drop-in libblas    $have_openblas
  gpublas report     $have_jansson
  tests in C         $have_cmocka
END
