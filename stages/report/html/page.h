/* A page under way. Its markup is fixed: all content goes in as JSON, sections of blocks in the
 * shape that assets/types.d.ts gives, and the scripts show each text as text. */
#pragma once

#include "base/json_writer.h"
#include "base/output_file.h"

typedef struct {
    OutputFile *file;
    JsonWriter json;
    gboolean has_ir_viewer;
    char *index; /* the address of the job's page, for a link back; can be NULL */
} Page;

/* `status` is a run's or a job's, and can be NULL. */
Page *page_new(const char *path, const char *title, const char *status, gboolean has_ir_viewer,
               GError **error);
gboolean page_commit(Page *page, GError **error);
void page_free(Page *page);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Page, page_free)

/* A section that gets no block is not shown. */
void page_open_section(Page *page, const char *title);
void page_close_section(Page *page);

/* The caller adds the block's members, and closes the object. */
JsonWriter *page_open_block(Page *page, const char *type);
/* A paragraph, or nothing for a NULL text. A `status` colours it, and can be NULL. */
void page_add_note(Page *page, const char *status, const char *text);

/* A table is these calls in this order, with each row an array of cells. Texts can be NULL. */
JsonWriter *page_open_table(Page *page, const char *title, gboolean folded);
void page_add_column(Page *page, const char *name, const char *unit);
void page_add_columns(Page *page, const char *const *names); /* with no units; ends with NULL */
void page_start_rows(Page *page);
void page_close_table(Page *page, const char *note);

/* A relative path as a link's address. NULL gives NULL. */
char *page_address(const char *path);

/* Cells besides plain JSON values. A NULL `href` gives plain text. */
void page_put_link(Page *page, const char *text, const char *href);
/* The same, to a file below the page's folder. */
void page_put_path(Page *page, const char *text, const char *path);
void page_put_status(Page *page, const char *text, const char *status);
/* As round_to_digits() does, which keeps the page small. */
void page_put_rounded(Page *page, double value, int digits);
