/* Finding and loading plugins. */
#ifndef GPUBLAS_BACKENDS_PLUGINS_H
#define GPUBLAS_BACKENDS_PLUGINS_H

#include "backends/backend.h"

/* The folder of libgpublas; plugins are in its gpublas/. Programs that link the core directly set it. */
void plugins_set_home(const char *folder);
const char *plugins_home(void);

/* Every known backend, in the order that `auto` tries them. NULL past the last. */
struct backend *backend_at(int index);
struct backend *backend_named(const char *name);

/* Loads the plugin into this process. NULL if it cannot be loaded. */
const gpublas_plugin_table *backend_load(struct backend *backend);

/* How many `backend_at` has found so far. It does not search the folders. */
int backends_known(void);

/* Only the first cause is kept. */
__attribute__((format(printf, 2, 3))) void backend_give_up(struct backend *backend, const char *format, ...);

/* The one line for a backend that was asked for and cannot run. */
void backend_warn_unavailable(struct backend *backend, const char *cause);

#endif
