#include "timing/operands.h"

#include "base/pool.h"
#include "problems/random.h"
#include "shared/verb.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static enum family_id family_of(const struct operands *operands) {
    return operands->workload->routine->family;
}

static bool create_product(struct operands *operands, void *library) {
    const struct workload *workload = operands->workload;
    const gpublas_op *op = &workload->op;
    struct problem *problem = &operands->problem;
    *problem = (struct problem){level3_named(workload->routine->name),
                                type_letter(op->type),
                                FORTRAN,
                                PLAIN,
                                false,
                                op->side,
                                op->uplo,
                                op->transa,
                                op->transb,
                                op->diag,
                                op->m,
                                op->n,
                                op->k,
                                op->batch,
                                workload->padding,
                                .alpha = 1,
                                .beta = op->beta,
                                .groups = workload->groups};
    /* Of the CPU libraries that have batches, only MKL's work. */
    problem->loops = family_of(operands) == FAMILY_BATCH && !dlsym(library, "gpublas_version") &&
                     !dlsym(library, "MKL_Get_Version");
    problem_fill(problem);
    if (problem->c.stride * (op->batch > 1) > INT32_MAX || problem->a.stride * (op->batch > 1) > INT32_MAX ||
        problem->b.stride * (op->batch > 1) > INT32_MAX)
        die(EXIT_FAILURE, "%s: too large for 32-bit integers", workload->text);
    return invocation_prepare(&operands->invocation, problem);
}

static bool is_dot_of_matrices(const struct operands *operands) {
    return routine_id(operands->workload->routine) == ROUTINE_dot_matrix;
}

static bool create_vectors(struct operands *operands, void *library) {
    const struct workload *workload = operands->workload;
    const gpublas_op *op = &workload->op;
    char name[64];
    snprintf(name, sizeof name, is_dot_of_matrices(operands) ? "gpublas_%s" : "%s_",
             routine_name(workload->routine, op->type).text);
    struct matrix *vectors[] = {&operands->problem.a, &operands->problem.b};
    for (int i = 0; i < COUNT_OF(vectors); i++) {
        *vectors[i] = matrix_create(type_letter(op->type), false, op->m, op->n, workload->padding, 1);
        matrix_randomise(vectors[i], 0, 1);
    }
    return (operands->vector_function = dlsym(library, name));
}

bool operands_create(struct operands *operands, const struct workload *workload, void *library) {
    *operands = (struct operands){.workload = workload, .system = workload->system};
    matrix_setup = (struct matrix_setup){.is_for_timing = true, .loop = pool_for};
    library_under_test = library;
    random_seed(1);
    if (family_of(operands) == FAMILY_LAPACK)
        return system_fill(&operands->system);
    return (family_of(operands) == FAMILY_DOT ? create_vectors : create_product)(operands, library);
}

void operands_destroy(struct operands *operands) {
    invocation_end(&operands->invocation);
    problem_destroy(&operands->problem);
    system_destroy(&operands->system);
}

static bool reads_output(const struct operands *operands) {
    return operands->workload->op.beta != 0 || op_is_triangular(&operands->workload->op);
}

bool operands_change(const struct operands *operands) {
    return family_of(operands) == FAMILY_LAPACK || reads_output(operands) || operands->workload->fresh;
}

void operands_reset(const struct operands *operands) {
    const struct matrix *c = &operands->problem.c;
    system_restore(&operands->system);
    if (reads_output(operands))
        problem_restore_output(&operands->problem);
    int64_t page = getpagesize(), start = round_up((intptr_t)c->data, page);
    int64_t length = ((intptr_t)c->data + (int64_t)c->bytes) / page * page - start;
    if (operands->workload->fresh && length > 0) {
        madvise((void *)start, length, MADV_DONTNEED);
        madvise((void *)start, length, MADV_HUGEPAGE);
    }
}

static double call_dot(const struct operands *operands) {
    const struct matrix *a = &operands->problem.a, *b = &operands->problem.b;
    double (*function)() = (double (*)())operands->vector_function;
    double result = is_dot_of_matrices(operands)
                        ? function(a->rows, a->columns, a->data, a->ld, b->data, b->ld)
                        : function(&a->columns, a->data, &a->ld, b->data, &b->ld);
    return result_value(operands->workload->op.type, result);
}

void operands_call(struct operands *operands) {
    if (family_of(operands) == FAMILY_LAPACK)
        system_call(&operands->system);
    else if (family_of(operands) == FAMILY_DOT)
        operands->dot = call_dot(operands);
    else
        invocation_call(&operands->invocation);
}

const char *operands_fault(const struct operands *operands) {
    if (family_of(operands) == FAMILY_LAPACK)
        return system_fault(&operands->system);
    if (family_of(operands) == FAMILY_DOT)
        return dot_fault(&operands->problem.a, &operands->problem.b, operands->dot);
    struct problem problem = operands->problem;
    /* The padding of a fresh output has been wiped. */
    if (operands->workload->fresh)
        problem.old_c = problem.c;
    return problem_fault(&problem);
}
