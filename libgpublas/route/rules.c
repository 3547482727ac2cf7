#include "route/rules.h"

#include "backends/plugins.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* Other threads may be reading replaced rules, so each distinct set is kept for good. */
static struct rules *_Atomic kept, *_Atomic current;

struct parser {
    struct rules rules;
    bool has_exception[ROUTINE_IDS][GPUBLAS_TYPES], has_general;
    char problem[768];
};

static bool parse_backend(struct parser *parser, const char *name, struct rule *rule) {
    rule->host = strcmp(name, "host") == 0;
    rule->backend = rule->host || strcmp(name, "auto") == 0 ? NULL : backend_named(name);
    if (rule->host || rule->backend || strcmp(name, "auto") == 0)
        return true;
    text_append(parser->problem, sizeof parser->problem, "'%.40s' is not one of auto, host", name);
    for (int i = 0; backend_at(i); i++)
        text_append(parser->problem, sizeof parser->problem, ", %s", backend_at(i)->name);
    return false;
}

/* A routine's name without a letter stands for all its types. */
static bool parse_exception(struct parser *parser, const char *routine, const char *backend) {
    bool known = false;
    for (int id = 0; id < ROUTINE_IDS; id++)
        for (gpublas_type type = 0; type < GPUBLAS_TYPES; type++)
            if (routine_exists(&routines[id], type) &&
                (strcmp(routine, routines[id].name) == 0 ||
                 strcmp(routine, routine_name(&routines[id], type).text) == 0)) {
                known = parser->has_exception[id][type] = true;
                if (!parse_backend(parser, backend, &parser->rules.by_routine[id][type]))
                    return false;
            }
    if (!known)
        text_append(parser->problem, sizeof parser->problem,
                    "'%.40s' is not, with or without s, d, c or z in front, one of", routine);
    for (int id = 0; id < ROUTINE_IDS && !known; id++)
        text_append(parser->problem, sizeof parser->problem, "%s %s", id ? "," : "", routines[id].name);
    return known;
}

static bool parse_item(struct parser *parser, char *item) {
    const char *name = text_trim(strsep(&item, "="));
    if (item)
        return parse_exception(parser, name, text_trim(item));
    if (!*name)
        return true;
    if (parser->has_general) {
        text_append(parser->problem, sizeof parser->problem,
                    "after the first backend, each needs a routine, as in sdot=host");
        return false;
    }
    parser->has_general = true;
    return parse_backend(parser, name, &parser->rules.general);
}

static bool parse(struct parser *parser, const char *text) {
    char *copy = strdup(text);
    bool good = copy;
    for (char *rest = good ? text_lower(copy) : NULL; rest && good;)
        good = parse_item(parser, strsep(&rest, ","));
    free(copy);
    for (int id = 0; id < ROUTINE_IDS; id++)
        for (gpublas_type type = 0; type < GPUBLAS_TYPES; type++)
            if (!parser->has_exception[id][type])
                parser->rules.by_routine[id][type] = parser->rules.general;
    return good;
}

static bool same_rule(struct rule a, struct rule b) {
    return a.host == b.host && a.backend == b.backend;
}

static struct rules *keep(const struct rules *wanted) {
    for (struct rules *known = kept; known; known = known->next) {
        bool same = same_rule(known->general, wanted->general);
        for (int id = 0; id < ROUTINE_IDS; id++)
            for (gpublas_type type = 0; type < GPUBLAS_TYPES; type++)
                same &= same_rule(known->by_routine[id][type], wanted->by_routine[id][type]);
        if (same)
            return known;
    }
    struct rules *copy = malloc(sizeof *copy);
    if (!copy)
        return NULL;
    *copy = *wanted;
    while (!atomic_compare_exchange_weak(&kept, &copy->next, copy))
        ;
    return copy;
}

static struct rules *rules_from(const char *text) {
    struct parser parser = {0};
    if (parse(&parser, text))
        return keep(&parser.rules);
    log_warning("ignoring GPUBLAS_BACKEND=%.200s; %s", text, parser.problem);
    return NULL;
}

static struct rules *rules_from_environment(void) {
    static struct rules all_auto;
    struct rules *parsed = options()->backend ? rules_from(options()->backend) : NULL;
    return parsed ? parsed : &all_auto;
}

const struct rules *rules(void) {
    struct rules *unset = NULL;
    if (!current)
        atomic_compare_exchange_strong(&current, &unset, rules_from_environment());
    return current;
}

bool rules_set(const char *text) {
    options();
    struct rules *parsed = text ? rules_from(text) : rules_from_environment();
    if (parsed)
        current = parsed;
    return parsed;
}
