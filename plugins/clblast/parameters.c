/* Parameters for CLBlast's main gemm kernel, in its own names, as text such as "MWG=128 NWG=64 ...". */
#include "blast.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The tunable ones come first. */
enum { MWG, NWG, KWG, MDIMC, NDIMC, KWI, VWM, VWN, STRM, STRN, SA, SB, TUNABLE };
enum { MDIMA = TUNABLE, NDIMB, GEMMK, KREG, PARAMETERS };

static const char *names[PARAMETERS] = {"MWG",  "NWG",  "KWG", "MDIMC", "NDIMC", "KWI",   "VWM",   "VWN",
                                        "STRM", "STRN", "SA",  "SB",    "MDIMA", "NDIMB", "GEMMK", "KREG"};

/* CLBlast's packaged parameters are never used. For many GPUs they have GEMMK=1 with oblong tiles, which
 * corrupts memory before version 1.6.3, and its C interface can tell neither them nor its version. A profile
 * may still name them, and gets our defaults. */
static const char packaged[] = "packaged";

static const size_t hopper[GPUBLAS_TYPES][TUNABLE] = {
    [GPUBLAS_S] = {128, 128, 16, 16, 8, 2, 4, 4, 1, 1, 1, 1},
    [GPUBLAS_D] = {64, 64, 32, 16, 8, 8, 2, 2, 1, 1, 1, 1},
    [GPUBLAS_C] = {64, 64, 16, 16, 8, 8, 2, 2, 1, 1, 1, 1},
    [GPUBLAS_Z] = {64, 32, 16, 16, 8, 2, 1, 1, 1, 1, 1, 1},
};

static const size_t any_gpu[TUNABLE] = {64, 64, 16, 16, 8, 2, 2, 2, 1, 1, 1, 1};
static const size_t any_cpu[TUNABLE] = {64, 64, 32, 4, 8, 2, 8, 8, 0, 0, 0, 0};
static const size_t any_device[TUNABLE] = {8, 8, 8, 1, 1, 1, 1, 1, 0, 0, 0, 0};

static const size_t others[][TUNABLE] = {
    {128, 128, 16, 16, 16, 2, 4, 4, 1, 1, 1, 1}, {128, 64, 16, 16, 8, 2, 2, 2, 1, 1, 1, 1},
    {64, 64, 16, 16, 8, 2, 2, 2, 1, 1, 1, 1},    {64, 64, 32, 16, 16, 2, 4, 4, 0, 0, 1, 1},
    {64, 32, 16, 16, 8, 8, 1, 1, 1, 1, 1, 1},    {64, 64, 16, 8, 8, 2, 4, 4, 1, 1, 0, 0},
    {32, 32, 16, 8, 8, 2, 2, 2, 0, 0, 1, 1},     {64, 64, 32, 4, 8, 2, 8, 8, 0, 0, 0, 0},
};

static bool is_power_of_two(size_t value, size_t most) {
    return value >= 1 && value <= most && (value & (value - 1)) == 0;
}

/* CLBlast checks none of this, and computes nonsense without it. */
static bool fits(const size_t *p, const clruntime_traits *traits, gpublas_type type) {
    for (int i = 0; i < TUNABLE; i++)
        if (i < STRM ? !is_power_of_two(p[i], i < VWM ? 256 : 16) : p[i] > 1)
            return false;
    /* Drivers keep a few bytes of local memory for themselves. */
    size_t local_bytes = (p[SA] * p[MWG] + p[SB] * p[NWG]) * p[KWG] * gpublas_type_size(type);
    return p[MWG] >= p[MDIMC] * p[VWM] && p[NWG] >= p[NDIMC] * p[VWN] && p[KWG] >= p[KWI] &&
           p[KWG] >= p[MDIMC] && p[KWG] >= p[NDIMC] && p[MDIMC] * p[NDIMC] <= traits->largest_group &&
           local_bytes < traits->local_memory;
}

static void format(const size_t *p, char text[PARAMETERS_TEXT_SIZE]) {
    for (int i = 0, length = 0; i < TUNABLE; i++)
        length +=
            snprintf(text + length, PARAMETERS_TEXT_SIZE - length, "%s%s=%zu", i ? " " : "", names[i], p[i]);
}

static bool parse(const char *text, size_t *p) {
    for (int i = 0; i < TUNABLE; i++) {
        size_t length = strlen(names[i]);
        if (strncmp(text, names[i], length) != 0 || text[length] != '=')
            return false;
        char *end;
        p[i] = strtoul(text + length + 1, &end, 10);
        text = end + strspn(end, " ");
    }
    return *text == '\0';
}

static const size_t *defaults(const clruntime_traits *traits, gpublas_type type) {
    const size_t *usual = traits->nvidia_capability == 90 ? hopper[type] : traits->is_cpu ? any_cpu : any_gpu;
    return fits(usual, traits, type) ? usual : any_device;
}

bool blast_candidate(const clruntime_traits *traits, gpublas_type type, int index,
                     char text[PARAMETERS_TEXT_SIZE]) {
    format(defaults(traits, type), text);
    for (size_t i = 0; index > 0 && i < COUNT(others); i++)
        if (fits(others[i], traits, type) && --index == 0)
            format(others[i], text);
    return index == 0;
}

gpublas_status blast_configure(const clruntime_traits *traits, gpublas_type type, const char *text) {
    static const CLBlastPrecision precisions[GPUBLAS_TYPES] = {CLBlastPrecisionSingle, CLBlastPrecisionDouble,
                                                               CLBlastPrecisionComplexSingle,
                                                               CLBlastPrecisionComplexDouble};
    size_t p[PARAMETERS] = {[GEMMK] = 0, [KREG] = 1};
    if (strcmp(text, packaged) == 0)
        memcpy(p, defaults(traits, type), TUNABLE * sizeof *p);
    else if (!parse(text, p) || !fits(p, traits, type))
        return clruntime_fail(GPUBLAS_UNSUPPORTED, "\"%s\" does not suit CLBlast on this device", text);
    p[MDIMA] = p[MDIMC];
    p[NDIMB] = p[NDIMC];
    return blast_check(CLBlastOverrideParameters(traits->id, "Xgemm", precisions[type], PARAMETERS, names, p),
                       "setting CLBlast's parameters");
}
