/* Finding and loading plugins. */
#ifndef GPUBLAS_BACKENDS_PLUGINS_H
#define GPUBLAS_BACKENDS_PLUGINS_H

#include "backends/backend.h"

/* The folder of libgpublas; plugins are in its gpublas/. Programs that link the core directly set it. */
void plugins_set_home(const char *folder);

/* Every known backend, in the order that `auto` tries them. NULL past the last. */
struct backend *backend_at(int index);
struct backend *backend_named(const char *name);

/* NULL if the plugin cannot be loaded. */
const gpublas_plugin_table *backend_load(struct backend *backend);

/* Whether there is a backend, and its plugin can use the program's device memory. Loads the plugin. */
bool backend_locates(struct backend *backend);

/* Only the first cause is kept. */
__attribute__((format(printf, 2, 3))) void backend_give_up(struct backend *backend, const char *format, ...);

/* The one line for a backend that was asked for and cannot run. */
void backend_warn_unavailable(struct backend *backend, const char *cause);

#endif
