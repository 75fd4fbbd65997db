#include "stages/capture/sources/tick.h"

#include <math.h>

#include "base/order.h"
#include "stages/store/model/clock_rate.h"

static void string_free(gpointer string) {
    g_string_free(string, TRUE);
}

Tick *tick_new(void) {
    Tick *tick = g_new0(Tick, 1);
    tick->texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, string_free);
    return tick;
}

void tick_free(Tick *tick) {
    if (!tick)
        return;
    g_hash_table_unref(tick->texts);
    g_free(tick);
}

void tick_expect(Tick *tick, const char *path) {
    if (!g_hash_table_contains(tick->texts, path))
        g_hash_table_insert(tick->texts, g_strdup(path), g_string_new(NULL));
}

static void forget_text(G_GNUC_UNUSED gpointer path, gpointer text, G_GNUC_UNUSED gpointer unused) {
    g_string_truncate(text, 0);
}

gboolean tick_read_line(Tick *tick, Text line) {
    if (text_take(&line, TEXT("@"))) {
        if (!text_take_int(&line, &tick->ts_ns))
            return TRUE;
        g_hash_table_foreach(tick->texts, forget_text, NULL);
        return FALSE;
    }
    g_autofree char *copy = g_strndup(line.at, line.size);
    if (*copy == '?')
        tick_expect(tick, copy + 1);
    /* A path can hold colons too. */
    for (char *colon = strchr(copy, ':'); colon; colon = strchr(colon + 1, ':')) {
        *colon = '\0';
        GString *text = g_hash_table_lookup(tick->texts, copy);
        if (text) {
            g_string_append_c(g_string_append(text, colon + 1), '\n');
            break;
        }
        *colon = ':';
    }
    return FALSE;
}

static gboolean is_member(const char *pattern, Member *member) {
    const char *star = strchr(pattern, '*');
    if (!star)
        return g_str_equal(pattern, member->path);
    Text rest = text_of(member->path);
    gint64 number = 0;
    if (!text_take(&rest, text_between(pattern, star)) || !text_take_int(&rest, &number) ||
        number < 0 || number > G_MAXINT)
        return FALSE;
    member->number = (int)number;
    return text_equal(rest, text_of(star + 1));
}

static int compare_members(gconstpointer a, gconstpointer b) {
    return ORDER(((const Member *)a)->number, ((const Member *)b)->number);
}

GArray *tick_members(const Tick *tick, const DeviceNode *node) {
    GArray *members = g_array_new(FALSE, FALSE, sizeof(Member));
    GHashTableIter paths;
    gpointer path = NULL;
    g_hash_table_iter_init(&paths, tick->texts);
    while (g_hash_table_iter_next(&paths, &path, NULL)) {
        Member member = {path, -1};
        if (is_member(node->path, &member))
            g_array_append_val(members, member);
    }
    g_array_sort(members, compare_members);
    return members;
}

/* What the node gave, narrowed by its `match`. */
static Text value_text(const Tick *tick, const DeviceNode *node, const Member *member) {
    const char *whole = ((const GString *)g_hash_table_lookup(tick->texts, member->path))->str;
    if (!node->match)
        return text_trim(text_of(whole));
    Text value = TEXT("");
    for (Text rest = text_of(whole); rest.size;) {
        Text line = text_take_until(&rest, '\n');
        g_autoptr(GMatchInfo) match = NULL;
        int start = -1, end = -1;
        if (g_regex_match_full(node->match, line.at, (gssize)line.size, 0, 0, &match, NULL) &&
            g_match_info_fetch_pos(match, 1, &start, &end) && start >= 0)
            value = text_between(line.at + start, line.at + end);
    }
    return text_trim(value);
}

/* Takes the next word, if it is a number. */
static gboolean take_number(Text *text, const DeviceNode *node, gint64 *number) {
    const double limit = 0x1p53;
    size_t length = 0;
    *text = text_trim(*text);
    while (length < text->size && !g_ascii_isspace(text->at[length]))
        length++;
    double value = 0;
    if (!text_to_double((Text){text->at, length}, &value))
        return FALSE;
    value = node->khz == UNIT_BY_SIZE ? clock_khz_by_size(value) : value * node->khz;
    if (fabs(value) >= limit)
        return FALSE;
    *text = text_after(*text, length);
    *number = llround(value);
    return TRUE;
}

gboolean tick_has_value(const Tick *tick, const DeviceNode *node, const Member *member) {
    Text text = value_text(tick, node, member);
    NodeContent kind = node_metrics[node->metric].kind;
    gint64 number = 0;
    return kind == CONTENT_NAME    ? text.size > 0
           : kind == CONTENT_TICKS ? text_starts(text, TEXT("cpu"))
                                   : take_number(&text, node, &number);
}

static void write_ticks(Text text, JsonWriter *json) {
    static const char *const fields[] = {"user", "nice",    "system", "idle",  "iowait",
                                         "irq",  "softirq", "steal",  "guest", "guest_nice"};
    json_open_object(json);
    json_open_object(json_key(json, "cpu"));
    while (text.size) {
        Text line = text_take_until(&text, '\n');
        Text name = text_take_word(&line);
        if (!text_take(&name, TEXT("cpu")) || !name.size)
            continue;
        g_autofree char *cpu = text_to_utf8(name);
        json_open_object(json_key(json, cpu));
        for (guint i = 0; i < G_N_ELEMENTS(fields); i++) {
            gint64 ticks = 0;
            text_skip_blanks(&line);
            if (text_take_int(&line, &ticks))
                json_put_int(json_key(json, fields[i]), ticks);
        }
        json_close_object(json);
    }
    json_close_object(json);
    json_close_object(json);
}

static void write_value(Text text, const DeviceNode *node, JsonWriter *json) {
    NodeContent kind = node_metrics[node->metric].kind;
    gint64 number = 0;
    if (kind == CONTENT_TICKS) {
        write_ticks(text, json);
    } else if (kind == CONTENT_NAME) {
        json_put_text(json, text);
    } else if (kind == CONTENT_TABLE) {
        json_open_array(json);
        while (take_number(&text, node, &number))
            json_put_int(json, number);
        json_close_array(json);
    } else {
        /* A frequency of 0 says that it is unknown until the next sample. */
        take_number(&text, node, &number);
        json_put_int(json, number);
    }
}

void tick_write(const Tick *tick, const DeviceNode *node, const GArray *members, JsonWriter *json) {
    const Member *first = &g_array_index(members, Member, 0);
    if (node_metrics[node->metric].kind == CONTENT_TICKS && !tick_has_value(tick, node, first))
        return;
    json_open_object(json);
    json_put_string(json_key(json, "metrics"), node_metrics[node->metric].name);
    json_put_int(json_key(json, "time"), tick->ts_ns);
    json_key(json, "data");
    if (first->number < 0) {
        write_value(value_text(tick, node, first), node, json);
    } else {
        json_open_object(json);
        for (const Member *member = first; member < first + members->len; member++) {
            char key[16];
            g_snprintf(key, sizeof key, "%d", member->number);
            if (tick_has_value(tick, node, member))
                write_value(value_text(tick, node, member), node, json_key(json, key));
        }
        json_close_object(json);
    }
    json_close_object(json);
    json_finish(json);
}
