/* The failures that callers tell apart. Messages lead with the problem. */
#pragma once

#include <glib.h>

#define SPPIPE_ERROR (sppipe_error_quark())
GQuark sppipe_error_quark(void);

typedef enum {
    ERROR_NOT_MINE,    /* the input looked like a format, and is not */
    ERROR_CORRUPT,     /* it is that format, and too broken to use */
    ERROR_CUT_SHORT,   /* it ends too early */
    ERROR_EMPTY,       /* it holds no data */
    ERROR_UNSUPPORTED, /* a version that is not read, or input past a stated limit */
    ERROR_IO,
    ERROR_USAGE, /* the command line or the config is wrong */
} ErrorCode;

/* Sets `error` and returns FALSE, so that a failure is one statement. */
#define FAIL(error, code, ...) (g_set_error((error), SPPIPE_ERROR, (code), __VA_ARGS__), FALSE)

/* The same for a failed system call: "cannot VERB PATH: " and errno's text. */
gboolean fail_errno(GError **error, const char *verb, const char *path);
