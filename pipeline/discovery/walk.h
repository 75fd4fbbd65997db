/* Walks folders of captures, and finds the folders that are runs. */
#pragma once

#include "pipeline/discovery/file_memo.h"
#include "stages/parse/parse.h"

typedef struct {
    const char *root;      /* as given */
    char *name;            /* UTF-8: its path below the root, or the root's own name */
    char *label_file;      /* its run.yaml, or NULL */
    GPtrArray *captures;   /* CaptureFile *, by name */
    GPtrArray *unreadable; /* CaptureFile *: those that had to be captures, and are not */
    GPtrArray *suspects;   /* CaptureFile *: skipped, as what they are could not be told */
} RunFolder;

typedef struct {
    GPtrArray *folders;           /* RunFolder * */
    GArray *skipped;              /* KeyValue: a path, and why it is not read */
    GStringChunk *texts;          /* of `skipped` */
    GPtrArray *exports;           /* the temporary files that bundles were exported to */
    gboolean incomplete;          /* a root is missing, so runs may be */
    const Format *assumed_format; /* of a file that no probe claims; can be NULL */
    FileMemo *memo;               /* of the output folder; NULL without one */
} Walk;

/* Each of `roots` (char *) is a folder or a file. Nothing in the `output` folder is looked at. */
Walk *walk_roots(const GPtrArray *roots, const char *output, const Format *assumed_format);
void walk_free(Walk *walk);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Walk, walk_free)

void walk_skip(Walk *walk, const char *path, const char *reason);
