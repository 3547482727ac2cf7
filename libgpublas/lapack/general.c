#include "lapack/general.h"

#include "base/options.h"
#include "base/pool.h"

#include <math.h>

/* A host matrix whose columns belong to eigenvalues. */
struct columns {
    gpublas_type type;
    struct view view;
    const scalar *values;
};

static scalar get(const struct columns *c, int64_t i, int64_t j) {
    return view_load(&c->view, c->type, i, j);
}

static void set(const struct columns *c, int64_t i, int64_t j, scalar value) {
    view_store(&c->view, c->type, i, j, value);
}

/* 1 for the first of a real matrix's conjugate pair, -1 for the second, and else 0. */
static int place_in_pair(const struct columns *c, int64_t j) {
    return gpublas_type_is_complex(c->type) ? 0 : (__imag__ c->values[j] > 0) - (__imag__ c->values[j] < 0);
}

static scalar *fetch_values(struct job *job, struct view device, int64_t n) {
    struct columns parts = {job_type(job), job_fetch(job, device), NULL};
    scalar *values = job_host_memory(job, n * (int64_t)sizeof *values);
    for (int64_t j = 0; values && j < n; j++)
        values[j] = device.rows == n
                        ? get(&parts, j, 0)
                        : __builtin_complex(__real__ get(&parts, j, 0), __real__ get(&parts, n + j, 0));
    parts.values = values;
    for (int64_t j = 0; values && j < n; j++) {
        int64_t partner = j + place_in_pair(&parts, j);
        job_require(job,
                    partner == j || (partner >= 0 && partner < n && values[partner] == conjugate(values[j])),
                    OUTCOME_INACCURATE);
    }
    return values;
}

static scalar vector_element(const struct columns *c, int64_t i, int64_t j) {
    return place_in_pair(c, j) ? __builtin_complex(__real__ get(c, i, j), __real__ get(c, i, j + 1))
                               : get(c, i, j);
}

/* A vector without a length becomes NaN, and fails the check. */
static void normalize(void *context, int64_t j) {
    const struct columns *c = context;
    double squares = 0, largest = 0;
    int64_t top = 0;
    if (place_in_pair(c, j) < 0)
        return;
    for (int64_t i = 0; i < c->view.rows; i++) {
        scalar value = vector_element(c, i, j);
        double square = __real__ value * __real__ value + __imag__ value * __imag__ value;
        squares += square;
        if (square > largest)
            largest = square, top = i;
    }
    scalar factor = conjugate(vector_element(c, top, j)) / square_root(largest) / square_root(squares);
    for (int64_t i = 0; i < c->view.rows; i++) {
        scalar value = factor * vector_element(c, i, j);
        set(c, i, j, i == top ? __real__ value : value);
        if (place_in_pair(c, j))
            set(c, i, j + 1, i == top ? 0 : __imag__ value);
    }
}

/* The probes times the matrix of the values, which has a block of order 2 for each pair. */
static struct view scaled_probes(struct job *job, const scalar *values, int64_t n) {
    struct columns plain = {job_type(job), host_probes(job, n), values},
                   scaled = {job_type(job), job_host_matrix(job, n, PROBES), values};
    for (int64_t j = 0; j < scaled.view.columns; j++)
        for (int64_t i = 0; i < n; i++) {
            int place = place_in_pair(&plain, i);
            set(&scaled, i, j,
                values[i] * get(&plain, i, j) + (place ? __imag__ values[i] * get(&plain, i + place, j) : 0));
        }
    return job_send(job, scaled.view);
}

/* One eigenpair that is given twice would have a small residual, but would change the sum. */
static bool has_the_trace(struct job *job, struct view a, double norm, const scalar *values) {
    struct columns diagonal = {job_type(job), job_fetch(job, copy(job, diagonal_of(a))), NULL};
    scalar difference = 0;
    for (int64_t j = 0; j < diagonal.view.columns; j++)
        difference += get(&diagonal, 0, j) - values[j];
    return absolute(difference) <= error_allowed(diagonal.type, a.rows) * square_root((double)a.rows) * norm;
}

struct general_spectrum diagonalize_general(struct job *job, struct view a, double norm) {
    int64_t n = a.rows;
    struct view values = job_matrix(job, gpublas_type_is_complex(job_type(job)) ? n : 2 * n, 1),
                v = job_matrix(job, n, n);
    job_step(job, (gpublas_step){GPUBLAS_GEEV, .geev = {n, copy(job, a).matrix, values.matrix, v.matrix}},
             OUTCOME_INACCURATE);
    struct general_spectrum spectrum = {fetch_values(job, values, n), v};
    if (!spectrum.values)
        return spectrum;
    struct columns vectors = {job_type(job), job_fetch(job, v), spectrum.values};
    pool_for(MOST_THREADS, vectors.view.columns, normalize, &vectors);
    job_send_to(job, vectors.view, v);
    struct view avz = times(job, a, times(job, v, probes(job, n)));
    job_require(job,
                agree_on_device(job, times(job, v, scaled_probes(job, spectrum.values, n)), avz, n, norm) &&
                    has_the_trace(job, a, norm, spectrum.values),
                OUTCOME_INACCURATE);
    return spectrum;
}

static void rotate(const struct columns *t, struct region first, struct region second, double cosine,
                   double sine) {
    scalar x = get(t, first.row, first.column), y = get(t, second.row, second.column);
    set(t, first.row, first.column, cosine * x + sine * y);
    set(t, second.row, second.column, cosine * y - sine * x);
}

/* Turns a pair's block until its diagonal is even. */
static void standardize_pair(const struct columns *t, int64_t j) {
    double across = __real__(get(t, j, j + 1) + get(t, j + 1, j)),
           uneven = __real__(get(t, j, j) - get(t, j + 1, j + 1));
    double length = absolute(__builtin_complex(across, uneven));
    double cosine = length > 0 ? square_root((1 + fabs(across) / length) / 2) : 1,
           sine = length > 0 ? (across < 0 ? uneven : -uneven) / (2 * length * cosine) : 0;
    for (int64_t column = j; column < t->view.columns; column++)
        rotate(t, (struct region){j, column, 1, 1}, (struct region){j + 1, column, 1, 1}, cosine, sine);
    for (int64_t row = 0; row <= j + 1; row++)
        rotate(t, (struct region){row, j, 1, 1}, (struct region){row, j + 1, 1, 1}, cosine, sine);
    set(t, j + 1, j + 1, get(t, j, j));
}

/* The vectors' QR factorization has the Schur vectors. */
struct view schur_form(struct job *job, struct view a, double norm, const struct general_spectrum *spectrum) {
    struct view q = copy(job, spectrum->vectors);
    expand_q(job, q, reflect(job, q).tau);
    struct view form = times(job, adjoint(job, q), times(job, a, q));
    job_require(job, has_orthonormal_columns(job, q), OUTCOME_INACCURATE);
    struct columns t = {job_type(job), job_fetch(job, form), spectrum->values};
    for (int64_t j = 0; j < t.view.columns; j++) {
        int64_t first = j + 1 + (place_in_pair(&t, j) > 0);
        struct view below = view_part(t.view, (struct region){first, j, a.rows - first, 1});
        job_require(job, largest_element(t.type, below) <= error_allowed(t.type, 1) * norm,
                    OUTCOME_INACCURATE);
        for (int64_t i = first; i < a.rows; i++)
            set(&t, i, j, 0);
        if (place_in_pair(&t, j) < 0)
            standardize_pair(&t, j - 1);
    }
    job_send_to(job, t.view, form);
    return form;
}
