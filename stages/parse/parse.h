/* The parse stage: what files are, and reading them into a store. */
#pragma once

#include "stages/parse/format.h"
#include "stages/parse/input/container.h"
#include "stages/store/model/intake.h"

/* A file, or one member of an archive. */
typedef struct {
    char *path; /* to open */
    char *name; /* for reports: below the run's folder, with the member's name after a slash */
    int member; /* its place in the container, from 0 */
    const Format *format; /* NULL when it is no capture */
    GError *problem;      /* then: why that could not be told, or what it nearly is, or empty */
    /* Of an archive: why another member could not be read, and the names of those that are no
     * captures. Only its last capture has them, unless the damage can be in any. */
    char *archive_damage;
    GPtrArray *other_members;
} CaptureFile;

/* Reference-counted, as repeats share their folder's other files. */
CaptureFile *capture_file_ref(CaptureFile *file);
void capture_file_unref(CaptureFile *file);
/* Stands for a path that could not be looked into. Takes `problem`. */
CaptureFile *capture_file_unreadable(const char *path, const char *name, GError *problem);
/* An array that owns its CaptureFile references. */
GPtrArray *capture_files_new(void);

/* Appends the captures in the file at `path`, or else one entry with no format.
 * `assumed`, which can be NULL, is the format of whatever nothing else is known about. */
void parse_identify(const char *path, const char *name, const Format *assumed, GPtrArray *files);

/* Reads `files`, in order, as one source. Whatever goes wrong becomes an issue in the store. */
void parse_recording(Store *store, const GPtrArray *files, const ParseOptions *options);
/* Reads a container's first capture as one source, in one pass, so it suits standard input. */
gboolean parse_stream(Store *store, const char *path, const ParseOptions *options, GError **error);
gboolean parse_container(Store *store, Container *container, const char *name,
                         const ParseOptions *options, GError **error);
/* Fails the run for a file that had to be a capture, and is not one. */
void parse_report_unreadable(Store *store, const CaptureFile *file);
