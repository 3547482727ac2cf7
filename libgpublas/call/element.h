/* Single elements whose type is known only at run time. */
#ifndef GPUBLAS_CALL_ELEMENT_H
#define GPUBLAS_CALL_ELEMENT_H

#include <gpublas/plugin.h>

typedef double _Complex scalar;

static inline char type_letter(gpublas_type type) {
    return "sdcz"[type];
}

static inline gpublas_type type_real(gpublas_type type) {
    return gpublas_type_is_double(type) ? GPUBLAS_D : GPUBLAS_S;
}

static inline int64_t type_size(gpublas_type type) {
    return (int64_t)gpublas_type_size(type);
}

static inline scalar conjugate(scalar value) {
    __imag__ value = -__imag__ value;
    return value;
}

static inline scalar element_load(gpublas_type type, const void *from) {
    switch (type) {
    case GPUBLAS_S:
        return *(const float *)from;
    case GPUBLAS_D:
        return *(const double *)from;
    case GPUBLAS_C:
        return *(const float _Complex *)from;
    default:
        return *(const double _Complex *)from;
    }
}

static inline void element_store(gpublas_type type, void *to, scalar value) {
    switch (type) {
    case GPUBLAS_S:
        *(float *)to = (float)__real__ value;
        break;
    case GPUBLAS_D:
        *(double *)to = __real__ value;
        break;
    case GPUBLAS_C:
        *(float _Complex *)to = (float _Complex)value;
        break;
    default:
        *(double _Complex *)to = value;
    }
}

/* The real value of a type in the register that a function returns it in. */
static inline double result_value(gpublas_type type, double result) {
    union {
        double twice;
        float single;
    } bits = {result};
    return type == GPUBLAS_S ? bits.single : bits.twice;
}

#endif
