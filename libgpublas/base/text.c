#include "base/text.h"

#include <errno.h>
#include <locale.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static const char spaces[] = " \t\r\n\v\f";

char *text_trim(char *text) {
    text += strspn(text, spaces);
    size_t length = strlen(text);
    while (length && strchr(spaces, text[length - 1]))
        text[--length] = '\0';
    return text;
}

char *text_lower(char *text) {
    for (char *c = text; *c; c++)
        if (*c >= 'A' && *c <= 'Z')
            *c += 'a' - 'A';
    return text;
}

bool text_to_integer(const char *text, int64_t low, int64_t high, int64_t *value) {
    char *end;
    errno = 0;
    long long number = strtoll(text, &end, 10);
    if (errno || end == text || end[strspn(end, spaces)] || number < low || number > high)
        return false;
    *value = number;
    return true;
}

int text_leading_number(const char *text, int low, int otherwise) {
    char *end = NULL;
    long number = text ? strtol(text, &end, 10) : 0;
    return text && end != text && number >= low && number <= INT32_MAX ? (int)number : otherwise;
}

struct quantity {
    const char *text;
    char *unit;
    double number;
};

static void read_quantity(void *context) {
    struct quantity *quantity = context;
    quantity->number = strtod(quantity->text, &quantity->unit);
}

bool text_to_bytes(const char *text, int64_t *bytes) {
    static const char prefixes[] = "kmgt";
    struct quantity quantity = {.text = text};
    text_in_c_locale(read_quantity, &quantity);
    char buffer[16];
    if (quantity.unit == text || snprintf(buffer, sizeof buffer, "%s", quantity.unit) >= (int)sizeof buffer)
        return false;
    const char *unit = text_lower(text_trim(buffer));
    const char *prefix = *unit ? strchr(prefixes, *unit) : NULL;
    if (prefix) {
        quantity.number *= (double)((int64_t)1 << (10 * (prefix - prefixes + 1)));
        unit += unit[1] == 'i' ? 2 : 1;
    }
    if ((*unit && strcmp(unit, "b") != 0) || !(quantity.number >= 0 && quantity.number < 0x1p62))
        return false;
    *bytes = (int64_t)quantity.number;
    return true;
}

void text_append(char *buffer, size_t size, const char *format, ...) {
    size_t used = strlen(buffer);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(buffer + used, size - used, format, arguments);
    va_end(arguments);
}

/* The length of the well-formed UTF-8 character at `c`, or 0. */
static int character_length(const unsigned char *c) {
    if (*c < 0x80)
        return 1;
    int length = *c < 0xc2 ? 0 : *c < 0xe0 ? 2 : *c < 0xf0 ? 3 : *c < 0xf5 ? 4 : 0;
    unsigned low = *c == 0xe0 ? 0xa0 : *c == 0xf0 ? 0x90 : 0x80;
    unsigned high = *c == 0xed ? 0x9f : *c == 0xf4 ? 0x8f : 0xbf;
    for (int i = 1; i < length; i++, low = 0x80, high = 0xbf)
        if (c[i] < low || c[i] > high)
            return 0;
    return length;
}

void text_write_json(FILE *out, const char *text) {
    fputc('"', out);
    for (const unsigned char *c = (const unsigned char *)text; *c;) {
        int length = character_length(c);
        if (length == 0 || *c < ' ' || *c == '"' || *c == '\\')
            fprintf(out, "\\u%04x", *c++);
        else
            for (; length; length--)
                fputc(*c++, out);
    }
    fputc('"', out);
}

void text_in_c_locale(void (*work)(void *context), void *context) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    locale_t before = uselocale(plain);
    work(context);
    uselocale(before);
    freelocale(plain);
}
