/* A plugin table that passes each call on to a helper process. Its device is a `struct helper`. */
#ifndef GPUBLAS_REMOTE_PROXY_H
#define GPUBLAS_REMOTE_PROXY_H

#include <gpublas/plugin.h>

/* It has the functions that work on an open device. A failure to start work shows when that work is polled.
 */
extern const gpublas_plugin_table helper_proxy;

#endif
