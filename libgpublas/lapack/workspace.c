#include "lapack/workspace.h"

#include "base/util.h"

#include <math.h>
#include <string.h>

struct lengths {
    double of[WORKSPACES];
};

/* The least lengths if there is no host to ask. */
static struct lengths ask_host(const struct call *call, void *host, const double least[WORKSPACES]) {
    struct lengths lengths;
    memcpy(lengths.of, least, sizeof lengths.of);
    if (!host || !call->at[ARG_lwork])
        return lengths;
    struct call query = *call;
    scalar answers[WORKSPACES] = {0};
    int64_t minus_one = -1, info = 0;
    for (enum workspace space = 0; space < WORKSPACES; space++) {
        query.at[ARG_work + space] = &answers[space];
        query.at[ARG_lwork + space] = &minus_one;
    }
    query.at[ARG_info] = &info;
    routine_form(call->routine, call->type)->call_fortran(host, query.at);
    for (enum workspace space = 0; space < WORKSPACES; space++)
        lengths.of[space] = space == IWORK ? (double)call_integer(&query, ARG_iwork)
                                           : __real__ element_load(type_real(call->type), &answers[space]);
    return lengths;
}

bool workspace_suffices(const struct call *call, void *host, const double least[WORKSPACES]) {
    for (enum workspace space = 0; space < WORKSPACES; space++) {
        double given = call->at[ARG_lwork + space] ? (double)call_integer(call, ARG_lwork + space) : INFINITY;
        if (given < 1 || (given < least[space] && (least[space] != HOSTS_LENGTH ||
                                                   (host && given < ask_host(call, host, least).of[space]))))
            return false;
    }
    return true;
}

/* From 2^24 on, the nearest float may be below the length, and an older LAPACK's answer may be so already. */
static double rounded_up(gpublas_type type, double length) {
    return gpublas_type_is_double(type) || length < 0x1p24 ? length : length * (1 + 0x1p-23);
}

void workspace_report_lengths(const struct call *call, void *host, const double least[WORKSPACES]) {
    struct lengths optimal = ask_host(call, host, least);
    for (enum workspace space = 0; space < WORKSPACES && call->at[ARG_lwork]; space++) {
        double length = least[space] == HOSTS_LENGTH ? (host ? optimal.of[space] : 1)
                                                     : max_real(optimal.of[space], least[space]);
        if (!call->at[ARG_work + space] || length < 1)
            continue;
        if (space == IWORK)
            call_store_integer(call, ARG_iwork, 0, (int64_t)length);
        else
            element_store(space == WORK ? call->type : type_real(call->type), call->at[ARG_work + space],
                          rounded_up(call->type, length));
    }
}
