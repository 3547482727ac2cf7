#include "host/spelling.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *prefix, *suffix[2]; /* Fortran's and CBLAS's */
} spellings[SPELLINGS] = {[SPELLING_PLAIN] = {"", {"_", ""}},
                          [SPELLING_OPENBLAS_64] = {"", {"_64_", "64_"}},
                          [SPELLING_MKL_64] = {"", {"_64", "_64"}},
                          [SPELLING_SCIPY] = {"scipy_", {"_", ""}},
                          [SPELLING_SCIPY_64] = {"scipy_", {"_64_", "64_"}}};

struct symbol_name symbol_name(struct symbol symbol) {
    struct symbol_name name;
    snprintf(name.text, sizeof name.text, "%s%s%s%s", spellings[symbol.spelling].prefix,
             symbol.cblas ? "cblas_" : "", routine_name(symbol.routine, symbol.type).text,
             spellings[symbol.spelling].suffix[symbol.cblas]);
    return name;
}

struct symbol_name symbol_decorated(enum spelling spelling, const char *name) {
    struct symbol_name decorated;
    snprintf(decorated.text, sizeof decorated.text, "%s%s%s", spellings[spelling].prefix, name,
             spellings[spelling].suffix[true]);
    return decorated;
}

static bool skip(const char **text, const char *start) {
    bool found = **text == *start && strncmp(*text, start, strlen(start)) == 0;
    *text += found ? strlen(start) : 0;
    return found;
}

bool symbol_parse(const char *name, struct symbol *symbol) {
    bool has_prefix = skip(&name, "scipy_");
    symbol->cblas = skip(&name, "cblas_");
    /* This runs for every import of every library, and most end here. */
    if (*name != 's' && *name != 'd' && *name != 'c' && *name != 'z')
        return false;
    size_t length = strlen(name);
    for (symbol->spelling = 0; symbol->spelling < SPELLINGS; symbol->spelling++) {
        const char *suffix = spellings[symbol->spelling].suffix[symbol->cblas];
        size_t stem = length - strlen(suffix);
        if (has_prefix == (*spellings[symbol->spelling].prefix != 0) && length > strlen(suffix) &&
            strcmp(name + stem, suffix) == 0 && (symbol->routine = routine_named(name, stem, &symbol->type)))
            return true;
    }
    return false;
}

bool spelling_is_wide(enum spelling spelling) {
    return *spellings[spelling].suffix[true];
}
