/* Reading what people type, and writing it back safely. */
#ifndef GPUBLAS_BASE_TEXT_H
#define GPUBLAS_BASE_TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Cuts surrounding white space in place. */
char *text_trim(char *text);

/* Folds ASCII letters in place, whatever the program's locale. */
char *text_lower(char *text);

/* A whole decimal number from `low` to `high`, and nothing else. */
bool text_to_integer(const char *text, int64_t low, int64_t high, int64_t *value);

/* The number that a text begins with, as in OpenMP's "4,2". `otherwise` for NULL, no number, or one below
 * `low`. */
int text_leading_number(const char *text, int low, int otherwise);

/* A size such as 512M, 1.5g or 4 GiB. */
bool text_to_bytes(const char *text, int64_t *bytes);

/* Adds to the string in a buffer of `size` bytes, as much as fits. */
__attribute__((format(printf, 3, 4))) void text_append(char *buffer, size_t size, const char *format, ...);

/* A JSON string, quotes included. */
void text_write_json(FILE *out, const char *text);

/* Runs `work` in the C locale, so that numbers have a point in a program that asked for commas. */
void text_in_c_locale(void (*work)(void *context), void *context);

#endif
