#include "stages/report/html/page.h"

#include "stages/report/html/assets.h"
#include "stages/report/text/printable.h"

enum { MAX_SCRIPTS = 3 };

/* Fills a list that ends with NULL. */
static void list_scripts(const Page *page, const char *scripts[MAX_SCRIPTS + 1]) {
    scripts[0] = embedded_dygraphs.at;
    scripts[1] = embedded_views.at;
    scripts[2] = page->has_ir_viewer ? embedded_ir_viewer.at : NULL;
    scripts[3] = NULL;
}

static char *hash_of(const char *script) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint8 digest[32];
    gsize size = sizeof digest;
    g_checksum_update(checksum, (const guchar *)script, -1);
    g_checksum_get_digest(checksum, digest, &size);
    return g_base64_encode(digest, size);
}

/* Hashing takes as long as the rest of a small page, so each script's is kept. */
static void allow_script(FILE *stream, const char *script) {
    static GHashTable *hashes; /* by the script's address */
    G_LOCK_DEFINE_STATIC(hashes);
    G_LOCK(hashes);
    if (!hashes)
        hashes = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(hashes, script))
        g_hash_table_insert(hashes, (gpointer)script, hash_of(script));
    fprintf(stream, " 'sha256-%s'", (const char *)g_hash_table_lookup(hashes, script));
    G_UNLOCK(hashes);
}

/* The policy lets the page load nothing, and run no script but its own. */
static void write_head(const Page *page, FILE *stream) {
    const char *scripts[MAX_SCRIPTS + 1];
    list_scripts(page, scripts);
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
          "base-uri 'none'; form-action 'none'; style-src 'unsafe-inline'; script-src",
          stream);
    for (const char **script = scripts; *script; script++)
        allow_script(stream, *script);
    fprintf(stream,
            "\">\n<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<title>sppipe</title>\n<style>\n%s</style>\n</head>\n<body>\n"
            "<p id=\"unscripted\">This page needs scripts. If a server blocks them, save the file "
            "and open it.</p>\n<script id=\"content\" type=\"application/json\">\n",
            embedded_style.at);
}

Page *page_new(const char *path, const char *title, const char *status, gboolean has_ir_viewer,
               GError **error) {
    g_autoptr(Page) page = g_new0(Page, 1);
    page->has_ir_viewer = has_ir_viewer;
    page->file = output_file_new(path, error);
    FILE *stream = page->file ? output_file_stream(page->file, error) : NULL;
    if (!stream)
        return NULL;
    write_head(page, stream);
    JsonWriter *json = &page->json;
    json_start(json, stream, JSON_FOR_PAGE);
    json_open_object(json);
    json_put_string(json_key(json, "title"), title);
    json_put_string(json_key(json, "status"), status);
    json_open_array(json_key(json, "sections"));
    return g_steal_pointer(&page);
}

gboolean page_commit(Page *page, GError **error) {
    json_close_array(&page->json);
    json_put_string(json_key(&page->json, "index"), page->index);
    json_close_object(&page->json);
    json_finish(&page->json);
    const char *scripts[MAX_SCRIPTS + 1];
    list_scripts(page, scripts);
    for (const char **script = scripts; *script; script++)
        fprintf(page->json.stream, "</script>\n<script>%s", *script);
    fputs("</script>\n</body>\n</html>\n", page->json.stream);
    return output_file_commit(page->file, error);
}

void page_free(Page *page) {
    if (!page)
        return;
    g_clear_pointer(&page->file, output_file_free);
    g_free(page->index);
    g_free(page);
}

void page_open_section(Page *page, const char *title) {
    json_open_object(&page->json);
    json_put_string(json_key(&page->json, "title"), title);
    json_open_array(json_key(&page->json, "blocks"));
}

void page_close_section(Page *page) {
    json_close_array(&page->json);
    json_close_object(&page->json);
}

JsonWriter *page_open_block(Page *page, const char *type) {
    json_new_line(&page->json);
    json_open_object(&page->json);
    json_put_string(json_key(&page->json, "type"), type);
    return &page->json;
}

void page_add_note(Page *page, const char *status, const char *text) {
    if (!text)
        return;
    JsonWriter *json = page_open_block(page, "note");
    json_put_string(json_key(json, "status"), status);
    json_put_string(json_key(json, "text"), text);
    json_close_object(json);
}

JsonWriter *page_open_table(Page *page, const char *title, gboolean folded) {
    JsonWriter *json = page_open_block(page, "table");
    json_put_string(json_key(json, "title"), title);
    json_put_bool(json_key(json, "folded"), folded);
    json_open_array(json_key(json, "columns"));
    return json;
}

void page_add_column(Page *page, const char *name, const char *unit) {
    json_open_object(&page->json);
    json_put_string(json_key(&page->json, "label"), name);
    json_put_string(json_key(&page->json, "unit"), unit);
    json_close_object(&page->json);
}

void page_add_columns(Page *page, const char *const *names) {
    for (; *names; names++)
        page_add_column(page, *names, NULL);
}

void page_start_rows(Page *page) {
    json_close_array(&page->json);
    json_open_array(json_key(&page->json, "rows"));
}

void page_close_table(Page *page, const char *note) {
    json_close_array(&page->json);
    json_put_string(json_key(&page->json, "note"), note);
    json_close_object(&page->json);
}

static void put_marked(JsonWriter *json, const char *text, const char *key, const char *mark) {
    json_open_object(json);
    json_put_string(json_key(json, "text"), text);
    json_put_string(json_key(json, key), mark);
    json_close_object(json);
}

void page_put_link(Page *page, const char *text, const char *href) {
    put_marked(&page->json, text, "href", href);
}

char *page_address(const char *path) {
    return path ? g_uri_escape_string(path, "/", FALSE) : NULL;
}

void page_put_path(Page *page, const char *text, const char *path) {
    g_autofree char *address = page_address(path);
    page_put_link(page, text, address);
}

void page_put_status(Page *page, const char *text, const char *status) {
    put_marked(&page->json, text, "status", status);
}

void page_put_rounded(Page *page, double value, int digits) {
    json_put_real(&page->json, round_to_digits(value, digits));
}
