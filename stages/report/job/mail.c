#include "stages/report/job/mail.h"

#include <glib/gstdio.h>

#include "stages/report/job/mail_body.h"
#include "stages/report/job/trend_charts.h"
#include "stages/report/mail/mime.h"
#include "stages/report/text/printable.h"

/* Servers limit a message as it is sent, so files count in their encoded size. */
enum { MAX_MESSAGE_BYTES = 10000000, TEXT_BYTES = 300000, PART_HEADER_BYTES = 4000 };
enum { FILE_NAME_WIDTH = 80 };

#define XLSX_TYPE "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

/* The files of a mail, each list as its finished parts. */
typedef struct {
    const char *folder;
    guint64 room_bytes;
    GString *images;
    GString *workbooks;
    MailExtras extras;
} Files;

/* NULL for a file that is absent or too large, which `too_large` counts unless it is NULL. */
static GBytes *take_file(Files *files, const char *relative_path, guint *too_large) {
    g_autofree char *path = g_build_filename(files->folder, relative_path, NULL);
    GStatBuf status;
    if (g_stat(path, &status) != 0)
        return NULL;
    guint64 cost = mime_encoded_size(status.st_size) + PART_HEADER_BYTES;
    if (cost > files->room_bytes) {
        if (too_large)
            ++*too_large;
        return NULL;
    }
    char *content = NULL;
    gsize size = 0;
    if (!g_file_get_contents(path, &content, &size, NULL))
        return NULL;
    files->room_bytes -= cost;
    return g_bytes_new_take(content, size);
}

static void add_trends(Files *files, const Findings *findings) {
    g_autoptr(Trends) trends = trends_new(findings->job->verdicts);
    for (guint i = 0; i < MIN(findings->failures->len, MAIL_MAX_GROUPS); i++) {
        const FailureGroup *group = findings->failures->pdata[i];
        const Trend *trend = trends_find(trends, group->checks->pdata[0]);
        g_autoptr(GBytes) png = trend ? take_file(files, trend->path, NULL) : NULL;
        if (!png)
            continue;
        g_autofree char *name = g_strdup_printf("trend%u.png", i + 1);
        files->extras.trend_ids[i] = g_strconcat(name, "@sppipe", NULL);
        mime_next_part(files->images, "related");
        mime_file_part(files->images, "image/png", name, files->extras.trend_ids[i], png);
    }
}

static void add_workbook(Files *files, const char *relative_path, const char *title) {
    g_autoptr(GBytes) book = take_file(files, relative_path, &files->extras.workbooks_left_out);
    if (!book)
        return;
    g_autofree char *stem =
        g_strdelimit(printable_within(title, FILE_NAME_WIDTH), "/\\:*?\"<>|", '-');
    g_autofree char *name = g_strconcat(stem, ".xlsx", NULL);
    mime_next_part(files->workbooks, "mixed");
    mime_file_part(files->workbooks, XLSX_TYPE, name, NULL, book);
}

/* Those of the runs behind the failed checks, worst first, and then of the runs that failed. */
static void add_run_workbooks(Files *files, const Findings *findings) {
    const JobResult *job = findings->job;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < job->verdicts->checks->len; i++) {
        const Check *check = job->verdicts->checks->pdata[i];
        if (check->verdict == VERDICT_FAIL)
            g_ptr_array_extend(names, check->runs, NULL, NULL);
    }
    for (guint i = 0; i < findings->failed_runs->len; i++)
        g_ptr_array_add(names, (gpointer)g_array_index(findings->failed_runs, KeyValue, i).key);
    g_autoptr(GHashTable) unattached = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < job->runs->len; i++) {
        RunEntry *entry = job->runs->pdata[i];
        if (entry->database)
            g_hash_table_insert(unattached, entry->name, entry);
    }
    for (guint i = 0; i < names->len; i++) {
        const RunEntry *entry = g_hash_table_lookup(unattached, names->pdata[i]);
        if (!entry)
            continue;
        g_hash_table_remove(unattached, entry->name);
        g_autofree char *path = g_build_filename(entry->folder, "report.xlsx", NULL);
        add_workbook(files, path, entry->name);
    }
}

static void add_headers(GString *message, const Findings *findings, const MailSettings *settings) {
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    /* The program never sets a locale, so days and months are in English. */
    g_autofree char *date = g_date_time_format(now, "%a, %d %b %Y %H:%M:%S +0000");
    g_autofree char *unique = g_uuid_string_random();
    g_autofree char *subject = mail_subject(findings);
    const MailAddress *from = settings->from->len ? settings->from->pdata[0] : NULL;
    g_string_append_printf(message, "Date: %s\r\nMessage-ID: <%s%s>\r\n", date, unique,
                           from ? strrchr(from->mailbox, '@') : "@localhost");
    mime_address_header(message, "From", settings->from);
    mime_address_header(message, "To", settings->to);
    mime_text_header(message, "Subject", subject);
    g_string_append(message, "Auto-Submitted: auto-generated\r\nMIME-Version: 1.0\r\n");
}

static void add_readable_parts(GString *message, const Findings *findings, const Files *files) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) html = g_string_new(NULL);
    mail_body(findings, &files->extras, text, html);
    mime_open_multipart(message, "alternative", "");
    mime_next_part(message, "alternative");
    mime_text_part(message, "plain", text->str);
    mime_next_part(message, "alternative");
    mime_open_multipart(message, "related", "; type=\"text/html\"");
    mime_next_part(message, "related");
    mime_text_part(message, "html", html->str);
    g_string_append(message, files->images->str);
    mime_close_multipart(message, "related");
    mime_close_multipart(message, "alternative");
}

GString *mail_compose(const Findings *findings, const MailSettings *settings,
                      gboolean summaries_written) {
    g_autoptr(GString) images = g_string_new(NULL);
    g_autoptr(GString) workbooks = g_string_new(NULL);
    Files files = {findings->job->folder,
                   MAX_MESSAGE_BYTES - TEXT_BYTES,
                   images,
                   workbooks,
                   {.report_url = settings->report_url}};
    if (summaries_written) {
        add_trends(&files, findings);
        add_workbook(&files, "summary.xlsx", "summary");
    }
    add_run_workbooks(&files, findings);

    GString *message = g_string_new(NULL);
    add_headers(message, findings, settings);
    mime_open_multipart(message, "mixed", "");
    mime_next_part(message, "mixed");
    add_readable_parts(message, findings, &files);
    g_string_append(message, workbooks->str);
    mime_close_multipart(message, "mixed");
    for (guint i = 0; i < MAIL_MAX_GROUPS; i++)
        g_free(files.extras.trend_ids[i]);
    return message;
}

gboolean mail_is_due(const JobResult *job, MailWhen when) {
    if (when == MAIL_ON_CHANGE)
        return job->status != job->previous_status;
    return when == MAIL_ALWAYS || (when == MAIL_ON_FAILURE && job->status != JOB_PASS);
}
