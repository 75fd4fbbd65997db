#include "stages/analyze/startup/launches.h"

#include <math.h>

#include "base/order.h"
#include "stages/analyze/startup/launch_app.h"

static void add_launch(GArray *launches, const Signs *signs, const char *package, Interval time,
                       gboolean finished, LaunchType type) {
    Launch launch = {signs->source, package, time, finished, type, THREAD_UNKNOWN, NAN, NAN};
    if (*package)
        g_array_append_val(launches, launch);
}

/* An outcome is "N:completed:PACKAGE", and from Android 14 "N:completed-cold:PACKAGE". Others are
 * failures, or another screen of an app that was already in front. */
static const char *read_outcome(const char *outcome, LaunchType *type) {
    static const char *const words[] = {
        ":completed-cold:", ":completed-warm:", ":completed-hot:", ":completed:"};
    const char *word = strchr(outcome, ':');
    for (*type = 0; *type < LAUNCH_TYPES; ++*type)
        if (g_str_has_prefix(word, words[*type]))
            return word + strlen(words[*type]);
    return NULL;
}

static void find_from_android_13(const Signs *signs, GArray *launches) {
    g_autoptr(GHashTable) outcomes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    SignRange all = signs_within(signs, SIGN_OUTCOME, INTERVAL_ALL);
    LaunchType type = LAUNCH_UNKNOWN;
    for (const Sign *sign = all.first; sign < all.end; sign++)
        if (read_outcome(sign->rest, &type))
            g_hash_table_insert(outcomes, g_strndup(sign->rest, strcspn(sign->rest, ":")),
                                (gpointer)sign->rest);
    all = signs_within(signs, SIGN_NUMBERED, INTERVAL_ALL);
    for (const Sign *sign = all.first; sign < all.end; sign++) {
        const char *outcome = g_hash_table_lookup(outcomes, sign->rest);
        const char *package = outcome ? read_outcome(outcome, &type) : NULL;
        if (package && interval_length(sign->time))
            add_launch(launches, signs, package, sign->time, TRUE, type);
    }
}

/* An intent made a launch if, before the next intent, just one began, ended and succeeded. */
static void find_from_android_10(const Signs *signs, GArray *launches) {
    SignRange intents = signs_within(signs, SIGN_INTENT, INTERVAL_ALL);
    for (const Sign *intent = intents.first; intent < intents.end; intent++) {
        Interval turn = {intent->time.start_ns,
                         intent + 1 < intents.end ? intent[1].time.start_ns : TIME_LIMIT_NS};
        SignRange begun = signs_within(signs, SIGN_LAUNCHING, turn);
        SignRange succeeded = signs_within(signs, SIGN_LAUNCH_FINISHED, turn);
        if (begun.end - begun.first == 1 && begun.first->finished &&
            begun.first->time.end_ns <= turn.end_ns && succeeded.first < succeeded.end)
            add_launch(launches, signs, begun.first->rest,
                       (Interval){turn.start_ns, begun.first->time.end_ns}, TRUE, LAUNCH_UNKNOWN);
    }
}

/* Android 9 has no slice for a hot start: that is a resume outside any launch, up to its frame. */
static void find_in_android_9(const Analysis *analysis, const Signs *signs, GArray *launches) {
    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(Interval));
    SignRange all = signs_within(signs, SIGN_LAUNCHING, INTERVAL_ALL);
    for (const Sign *sign = all.first; sign < all.end; sign++) {
        Interval time = {sign->time.start_ns, sign->finished ? sign->time.end_ns : TIME_LIMIT_NS};
        g_array_append_val(taken, time);
        if (sign->finished)
            add_launch(launches, signs, sign->rest, time, TRUE, LAUNCH_UNKNOWN);
    }
    intervals_normalise(taken);
    all = signs_within(signs, SIGN_RESUME, INTERVAL_ALL);
    for (const Sign *sign = all.first; sign < all.end; sign++) {
        gint64 ts_ns = sign->time.start_ns;
        guint next = intervals_first_reaching(taken, ts_ns);
        if (next < taken->len && g_array_index(taken, Interval, next).start_ns <= ts_ns)
            continue;
        Interval soon = {ts_ns, sign->time.end_ns + PROMPT_FRAME_NS};
        Interval frame = signs_first_frame(signs, sign, soon, ts_ns);
        ProcessId process = store_thread(analysis->store, sign->thread)->process;
        if (interval_exists(frame))
            add_launch(launches, signs, analysis_process_name(analysis, process),
                       (Interval){ts_ns, frame.end_ns}, TRUE, LAUNCH_HOT);
    }
}

/* A build's fingerprint is "BRAND/PRODUCT/DEVICE:RELEASE/...". */
static gboolean is_after_android_9(const Signs *signs) {
    const Source *source = signs->source;
    return signs->of_kind[SIGN_INTENT]->len || signs->of_kind[SIGN_LAUNCH_FINISHED]->len ||
           signs->frames_have_ids ||
           database_int(source->store->database,
                        "SELECT CAST(substr(value, instr(value, ':') + 1) AS INT) FROM source_info "
                        "WHERE source = ? AND key = 'Android build'",
                        source->id) > 9;
}

static int by_start(gconstpointer a, gconstpointer b) {
    return ORDER(((const Launch *)a)->time.start_ns, ((const Launch *)b)->time.start_ns);
}

static void find_launches(const Analysis *analysis, const Signs *signs, GArray *launches) {
    if (signs->of_kind[SIGN_OUTCOME]->len)
        find_from_android_13(signs, launches);
    else if (is_after_android_9(signs))
        find_from_android_10(signs, launches);
    else
        find_in_android_9(analysis, signs, launches);
    SignRange all = signs_within(signs, SIGN_LAUNCHING, INTERVAL_ALL);
    for (const Sign *sign = all.first; sign < all.end; sign++)
        if (!sign->finished)
            add_launch(launches, signs, sign->rest, sign->time, FALSE, LAUNCH_UNKNOWN);
    g_array_sort(launches, by_start);

    g_autoptr(GHashTable) next_of_package = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = launches->len; i-- > 0;) {
        Launch *launch = &g_array_index(launches, Launch, i);
        const Launch *next = g_hash_table_lookup(next_of_package, launch->package);
        if (launch->finished)
            launch_read_app(launch, signs, next ? next->time.start_ns : TIME_LIMIT_NS);
        g_hash_table_insert(next_of_package, (gpointer)launch->package, launch);
    }
}

DEFINE_CACHE(GArray, cached_launches, g_array_unref)

const GArray *launches_get(Analysis *analysis) {
    GArray *launches = cached_launches_find(analysis->cache, CACHE_ONLY);
    if (launches)
        return launches;
    launches = g_array_new(FALSE, FALSE, sizeof(Launch));
    const Source *source = NULL;
    for (guint i = 0; !launches->len && (source = analysis_source(analysis, i)); i++) {
        g_autoptr(Signs) signs = signs_new(source);
        if (signs)
            find_launches(analysis, signs, launches);
    }
    return cached_launches_keep(analysis->cache, CACHE_ONLY, launches);
}
