#include "stages/parse/parse.h"

#include "stages/parse/damage.h"
#include "stages/parse/symbols/symbolize.h"
#include "stages/store/model/intake.h"
#include "stages/store/model/unread.h"

CaptureFile *capture_file_ref(CaptureFile *file) {
    return g_atomic_rc_box_acquire(file);
}

static void capture_file_clear(gpointer data) {
    CaptureFile *file = data;
    g_free(file->path);
    g_free(file->name);
    g_clear_error(&file->problem);
    g_free(file->archive_damage);
    g_clear_pointer(&file->other_members, g_ptr_array_unref);
}

void capture_file_unref(CaptureFile *file) {
    g_atomic_rc_box_release_full(file, capture_file_clear);
}

GPtrArray *capture_files_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)capture_file_unref);
}

static CaptureFile *capture_file_new(const char *path, const char *name, const char *member_name) {
    CaptureFile *file = g_atomic_rc_box_new0(CaptureFile);
    g_autofree char *full_name = g_strjoin("/", name, member_name, NULL);
    file->path = g_strdup(path);
    file->name = g_utf8_make_valid(full_name, -1);
    return file;
}

CaptureFile *capture_file_unreadable(const char *path, const char *name, GError *problem) {
    CaptureFile *file = capture_file_new(path, name, NULL);
    file->problem = problem;
    return file;
}

/* Without a format, sets `problem` if there is more to say than that. */
static const Format *identify(Input *input, const Format *assumed, GError **problem) {
    Text start = input_peek(input, PROBE_BYTES);
    const Format *format = format_identify(start);
    if (format)
        return format;
    g_autofree char *refusal = format_explain_refusal(start);
    if (input_failure(input))
        g_propagate_error(problem, g_error_copy(input_failure(input)));
    else if (!start.size)
        g_set_error(problem, SPPIPE_ERROR, ERROR_EMPTY, "the file is empty");
    else if (refusal)
        g_set_error_literal(problem, SPPIPE_ERROR, ERROR_NOT_MINE, refusal);
    else
        return assumed;
    return NULL;
}

static gboolean is_damage(const GError *problem) {
    return problem && problem->code != ERROR_EMPTY && problem->code != ERROR_NOT_MINE;
}

/* `files` from `first` on are the container's captures. */
static void tell_of_damage(const Container *container, const GError *problem, GPtrArray *files,
                           guint first) {
    gboolean in_any = container_fails_checksum(container);
    for (guint i = in_any ? first : files->len - 1; i < files->len; i++)
        ((CaptureFile *)files->pdata[i])->archive_damage =
            g_strconcat(in_any ? "any file of its archive may be damaged, as "
                               : "other files of its archive may be lost, as ",
                        problem->message, NULL);
}

void parse_identify(const char *path, const char *name, const Format *assumed, GPtrArray *files) {
    g_autoptr(GError) problem = NULL;
    g_autoptr(Container) container = container_open(path, &problem);
    g_autoptr(GPtrArray) others = g_ptr_array_new_with_free_func(g_free);
    guint first = files->len;
    CaptureFile *last = NULL;
    const char *member_name = NULL;
    Input *input = NULL;
    for (int member = 0; container && (input = container_next(container, &member_name)); member++) {
        g_autoptr(GError) own_problem = NULL;
        const Format *format = identify(input, assumed, &own_problem);
        if (own_problem && !is_damage(problem) && (!problem || own_problem->code != ERROR_EMPTY)) {
            g_clear_error(&problem);
            problem = g_steal_pointer(&own_problem);
        }
        if (format) {
            last = capture_file_new(path, name, member_name);
            last->format = format;
            last->member = member;
            g_ptr_array_add(files, last);
        } else if (member_name) {
            g_ptr_array_add(others, g_strdup(member_name));
        }
    }
    if (container && container_damage(container) && !is_damage(problem)) {
        g_clear_error(&problem);
        g_set_error(&problem, SPPIPE_ERROR, ERROR_CORRUPT,
                    "the archive cannot be read to its end: %s", container_damage(container));
    }
    if (!last) {
        if (others->len > 1 && g_error_matches(problem, SPPIPE_ERROR, ERROR_EMPTY))
            g_clear_error(&problem);
        g_ptr_array_add(files, capture_file_unreadable(path, name, g_steal_pointer(&problem)));
        return;
    }
    last->other_members = g_steal_pointer(&others);
    if (is_damage(problem))
        tell_of_damage(container, problem, files, first);
}

static IssueKind issue_kind_of(const GError *error) {
    switch (error->domain == SPPIPE_ERROR ? error->code : ERROR_CORRUPT) {
    case ERROR_CUT_SHORT:
        return ISSUE_TRUNCATED;
    case ERROR_EMPTY:
        return ISSUE_EMPTY;
    case ERROR_NOT_MINE:
    case ERROR_UNSUPPORTED:
        return ISSUE_UNSUPPORTED;
    default:
        return ISSUE_CORRUPT;
    }
}

void parse_report_unreadable(Store *store, const CaptureFile *file) {
    if (file->problem)
        store_add_fatal_issue(store, issue_kind_of(file->problem), file->name,
                              file->problem->message);
    else
        store_add_fatal_issue(store, ISSUE_UNSUPPORTED, file->name,
                              "no known format starts with the bytes at offset 0; `sppipe modules` "
                              "lists the formats, and `run --format NAME` tries one");
}

static gboolean parse_input(Source *source, Input *input, const Format *format, const char *name,
                            const ParseOptions *options, GError **error) {
    source_begin_file(source, name, format->name);
    g_autoptr(GError) failure = NULL;
    gboolean parsed = format->parse(input, source, options, &failure);
    source_end_file(source);
    source_save_unread(source);
    damage_from_long_lines(source, input);

    const GError *stopped = input_failure(input);
    if (parsed && stopped && stopped->code == ERROR_CUT_SHORT) {
        source_add_issue(source, ISSUE_TRUNCATED,
                         "%s, at offset %" G_GINT64_FORMAT " of its content", stopped->message,
                         input_offset(input));
    } else if (stopped) {
        /* A checksum fails only at the end, so none of a damaged stream can be trusted. */
        return FAIL(error, stopped->code, "%s, at offset %" G_GINT64_FORMAT " of its content",
                    stopped->message, input_offset(input));
    }
    /* A failure takes back the issues, and the lines that were left out can be its cause. */
    g_autofree char *long_lines = input_describe_long_lines(input);
    if (!parsed && long_lines)
        g_prefix_error(&failure, "%s; ", long_lines);
    if (!parsed)
        g_propagate_error(error, g_steal_pointer(&failure));
    return parsed;
}

static gboolean parse_file(Source *source, const CaptureFile *file, const ParseOptions *options,
                           GError **error) {
    g_autoptr(Container) container = container_open(file->path, error);
    if (!container)
        return FALSE;
    Input *input = NULL;
    const char *member_name = NULL;
    for (int member = 0; member <= file->member; member++)
        input = container_next(container, &member_name);
    if (!input)
        return FAIL(error, ERROR_CORRUPT, "the archive changed while it was being read");
    for (guint i = 0; file->other_members && i < file->other_members->len; i++)
        source_count_unread_of(source, "file", text_of(file->other_members->pdata[i]), 1);
    if (!parse_input(source, input, file->format, file->name, options, error))
        return FALSE;
    if (file->archive_damage && !input_failure(input))
        source_add_issue(source, ISSUE_CORRUPT, "%s", file->archive_damage);
    return TRUE;
}

static void keep(Store *store, Source *source, const Format *last, const ParseOptions *options) {
    symbolize_source(source, options->libraries);
    if (last->finish)
        last->finish(source);
    source_save_unread(source);
    store_keep_source(store, source);
}

void parse_recording(Store *store, const GPtrArray *files, const ParseOptions *options) {
    const Format *last = ((const CaptureFile *)files->pdata[files->len - 1])->format;
    Source *source = store_add_source(store, last->name);
    for (guint i = 0; i < files->len; i++) {
        const CaptureFile *file = files->pdata[i];
        g_autoptr(GError) error = NULL;
        if (!parse_file(source, file, options, &error)) {
            store_drop_source(store, source);
            store_add_fatal_issue(store, issue_kind_of(error), file->name, error->message);
            return;
        }
    }
    keep(store, source, last, options);
}

gboolean parse_stream(Store *store, const char *path, const ParseOptions *options, GError **error) {
    g_autoptr(Container) container = container_open(path, error);
    return container && parse_container(store, container, path, options, error);
}

gboolean parse_container(Store *store, Container *container, const char *name,
                         const ParseOptions *options, GError **error) {
    const char *member_name = NULL;
    Input *input = NULL;
    const Format *format = NULL;
    while (!format && (input = container_next(container, &member_name)))
        format = identify(input, options->assumed_format, member_name ? NULL : error);
    if (!format || !format->parse)
        return error && *error ? FALSE : FAIL(error, ERROR_NOT_MINE, "not in a known format");
    Source *source = store_add_source(store, format->name);
    if (!parse_input(source, input, format, name, options, error)) {
        store_drop_source(store, source);
        return FALSE;
    }
    keep(store, source, format, options);
    return TRUE;
}
