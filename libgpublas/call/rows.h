/* What it takes to turn the rows of routines.def into code. */
#ifndef GPUBLAS_CALL_ROWS_H
#define GPUBLAS_CALL_ROWS_H

/* clang-format off */

/* These keep or drop their text by the IS_COMPLEX, 0 or 1, that is defined where they are used. */
#define IN_ALL(...) __VA_ARGS__
#define IN_REAL(...) JOIN(UNLESS_, IS_COMPLEX)(__VA_ARGS__)
#define IN_COMPLEX(...) JOIN(IF_, IS_COMPLEX)(__VA_ARGS__)
#define IF_0(...)
#define IF_1(...) __VA_ARGS__
#define UNLESS_0(...) __VA_ARGS__
#define UNLESS_1(...)

/* For arguments that only one domain has, inside a row. */
#define IF_REAL(...) JOIN(REAL_ARGUMENTS_, IS_COMPLEX)(__VA_ARGS__)
#define IF_COMPLEX(...) JOIN(COMPLEX_ARGUMENTS_, IS_COMPLEX)(__VA_ARGS__)
#define REAL_ARGUMENTS_0(...) __VA_ARGS__,
#define REAL_ARGUMENTS_1(...)
#define COMPLEX_ARGUMENTS_0(...)
#define COMPLEX_ARGUMENTS_1(...) __VA_ARGS__,

/* LENGTHS_n(f) gives , f(1) ... , f(n). */
#define LENGTHS_0(f)
#define LENGTHS_1(f) , f(1)
#define LENGTHS_2(f) LENGTHS_1(f), f(2)
#define LENGTHS_3(f) LENGTHS_2(f), f(3)
#define LENGTHS_4(f) LENGTHS_3(f), f(4)

/* EACH(f, x, y, ...) gives f(x), f(y), ... A longer list than this handles does not compile. */
#define EACH(f, ...) JOIN(EACH_, COUNT_ARGUMENTS(__VA_ARGS__))(f, __VA_ARGS__)
#define COUNT_ARGUMENTS(...) \
    PICK_COUNT(__VA_ARGS__, 24, 23, 22, 21, 20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1)
#define PICK_COUNT(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, count, ...) count
#define EACH_1(f, x) f(x)
#define EACH_2(f, x, ...) f(x), EACH_1(f, __VA_ARGS__)
#define EACH_3(f, x, ...) f(x), EACH_2(f, __VA_ARGS__)
#define EACH_4(f, x, ...) f(x), EACH_3(f, __VA_ARGS__)
#define EACH_5(f, x, ...) f(x), EACH_4(f, __VA_ARGS__)
#define EACH_6(f, x, ...) f(x), EACH_5(f, __VA_ARGS__)
#define EACH_7(f, x, ...) f(x), EACH_6(f, __VA_ARGS__)
#define EACH_8(f, x, ...) f(x), EACH_7(f, __VA_ARGS__)
#define EACH_9(f, x, ...) f(x), EACH_8(f, __VA_ARGS__)
#define EACH_10(f, x, ...) f(x), EACH_9(f, __VA_ARGS__)
#define EACH_11(f, x, ...) f(x), EACH_10(f, __VA_ARGS__)
#define EACH_12(f, x, ...) f(x), EACH_11(f, __VA_ARGS__)
#define EACH_13(f, x, ...) f(x), EACH_12(f, __VA_ARGS__)
#define EACH_14(f, x, ...) f(x), EACH_13(f, __VA_ARGS__)
#define EACH_15(f, x, ...) f(x), EACH_14(f, __VA_ARGS__)
#define EACH_16(f, x, ...) f(x), EACH_15(f, __VA_ARGS__)
#define EACH_17(f, x, ...) f(x), EACH_16(f, __VA_ARGS__)
#define EACH_18(f, x, ...) f(x), EACH_17(f, __VA_ARGS__)
#define EACH_19(f, x, ...) f(x), EACH_18(f, __VA_ARGS__)
#define EACH_20(f, x, ...) f(x), EACH_19(f, __VA_ARGS__)
#define EACH_21(f, x, ...) f(x), EACH_20(f, __VA_ARGS__)
#define EACH_22(f, x, ...) f(x), EACH_21(f, __VA_ARGS__)
#define EACH_23(f, x, ...) f(x), EACH_22(f, __VA_ARGS__)
#define EACH_24(f, x, ...) f(x), EACH_23(f, __VA_ARGS__)

/* clang-format on */

#endif
