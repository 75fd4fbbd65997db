#include "base/error.h"

#include <errno.h>

GQuark sppipe_error_quark(void) {
    return g_quark_from_static_string("sppipe-error");
}

gboolean fail_errno(GError **error, const char *verb, const char *path) {
    const char *reason = g_strerror(errno);
    return FAIL(error, ERROR_IO, "cannot %s %s: %s", verb, path, reason);
}
