#include "stages/export/sampled_event.h"

#include "base/error.h"

int sampled_event_find(const Profile *profile, const char *name, GError **error) {
    if (!profile || !profile->samples->len) {
        g_set_error(error, SPPIPE_ERROR, ERROR_EMPTY, "the input holds no stack samples%s",
                    profile ? ": a report has only totals, so give the recording itself" : "");
        return -1;
    }
    if (!name)
        return profile_main_event(profile);
    g_autoptr(GString) others = g_string_new(NULL);
    for (int event = 0; event < (int)profile->events->len; event++) {
        if (!profile_event_at(profile, event)->count)
            continue;
        if (g_str_equal(profile_event_name(profile, event), name))
            return event;
        g_string_append_printf(others, "%s%s", others->len ? ", " : "",
                               profile_event_name(profile, event));
    }
    g_set_error(error, SPPIPE_ERROR, ERROR_USAGE, "no sample is of the event %s; there are: %s",
                name, others->str);
    return -1;
}
