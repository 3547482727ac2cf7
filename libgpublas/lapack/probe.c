#include "lapack/probe.h"

#include <float.h>
#include <math.h>

/* LAPACK's tests allow an error matrix a norm of 30 n eps times the matrix's, and eps is half a unit in the
 * last place. An element of the error's product with a probe estimates the length of one of its rows. If no
 * row is longer than the bound over sqrt(n), the norm is within the bound. */
static const double UNITS_ALLOWED = 12;

double unit_in_last_place(gpublas_type type) {
    return gpublas_type_is_double(type) ? DBL_EPSILON : FLT_EPSILON;
}

double error_allowed(gpublas_type type, int64_t order) {
    return UNITS_ALLOWED * square_root((double)order + 4) * unit_in_last_place(type);
}

void fill_at_random(gpublas_type type, struct view host, uint64_t seed) {
    for (int64_t j = 0; j < host.columns; j++)
        for (int64_t i = 0; i < host.rows; i++) {
            double number = random_next(&seed);
            view_store(&host, type, i, j, (number + (number < 0 ? -1 : 1)) / 2);
        }
}

struct view host_probes(struct job *job, int64_t rows) {
    struct view host = job_host_matrix(job, rows, PROBES);
    fill_at_random(job_type(job), host, rows);
    return host;
}

struct view probes(struct job *job, int64_t rows) {
    return job_send(job, host_probes(job, rows));
}

static double larger_or_nan(double largest, scalar value) {
    double size = fabs(__real__ value) + fabs(__imag__ value);
    return isnan(largest) || size <= largest ? largest : size;
}

double largest_element(gpublas_type type, struct view host) {
    double largest = 0;
    for (int64_t j = 0; j < host.columns; j++)
        for (int64_t i = 0; i < host.rows; i++)
            largest = larger_or_nan(largest, view_load(&host, type, i, j));
    return largest;
}

void scale_rows(gpublas_type type, struct view host, const double *factors) {
    for (int64_t j = 0; j < host.columns && factors; j++)
        for (int64_t i = 0; i < host.rows; i++) {
            char *element = view_element(&host, type, i, j);
            element_store(type, element, factors[i] * element_load(type, element));
        }
}

bool agree(gpublas_type type, struct view got, struct view wanted, int64_t order, double norm) {
    double difference = 0;
    if (!got.matrix.memory || !wanted.matrix.memory)
        return false;
    for (int64_t j = 0; j < got.columns; j++)
        for (int64_t i = 0; i < got.rows; i++)
            difference =
                larger_or_nan(difference, view_load(&got, type, i, j) - view_load(&wanted, type, i, j));
    double bound = error_allowed(type, order) * max_real(largest_element(type, wanted), norm);
    return isfinite(bound) && difference <= bound;
}

bool agree_on_device(struct job *job, struct view got, struct view wanted, int64_t order, double norm) {
    struct view got_on_host = job_fetch(job, got);
    return agree(job_type(job), got_on_host, job_fetch(job, wanted), order, norm);
}

double norm_from_product(struct job *job, struct view product, int64_t order) {
    return square_root((double)order) * largest_element(job_type(job), job_fetch(job, product));
}

bool has_orthonormal_columns(struct job *job, struct view q) {
    struct view z = host_probes(job, view_width(&q));
    struct view back = times(job, adjoint(job, q), times(job, q, job_send(job, z)));
    return agree(job_type(job), job_fetch(job, back), z, view_height(&q), 1);
}

bool maps_columns(struct job *job, struct view a, struct view from, struct view to, const double *values,
                  double norm) {
    struct view scaled = host_probes(job, a.rows);
    scale_rows(job_type(job), scaled, values);
    struct view wanted = times(job, a, times(job, from, probes(job, a.rows)));
    return agree_on_device(job, times(job, to, job_send(job, scaled)), wanted, a.rows, norm);
}

const scalar *absolute_sums(struct job *job, struct view host) {
    scalar *sums = job_host_memory(job, view_width(&host) * (int64_t)sizeof *sums);
    if (sums)
        sum_columns(job_type(job), host, NULL, sums);
    return sums;
}

double exact_norm(struct job *job, struct view host) {
    const scalar *sums = absolute_sums(job, host);
    double norm = 0;
    for (int64_t j = 0; sums && j < view_width(&host); j++)
        norm = max_real(norm, __real__ sums[j]);
    return norm;
}

double power_of_two_above(double norm) {
    int exponent;
    frexp(norm, &exponent);
    return ldexp(1, exponent);
}
