/* Lines on stderr. */
#ifndef GPUBLAS_BASE_LOG_H
#define GPUBLAS_BASE_LOG_H

enum log_level { LOG_OFF, LOG_WARN, LOG_CALLS };

void log_set_level(enum log_level level);

/* Lines go to this function in place of stderr. */
void log_redirect(void (*receive)(const char *line));

/* Prints whatever the level is. */
__attribute__((format(printf, 1, 2))) void log_line(const char *format, ...);

/* Prints unless the log is off or this process has printed the same line before. */
__attribute__((format(printf, 1, 2))) void log_warning(const char *format, ...);

#endif
