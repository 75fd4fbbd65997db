/* A cold start of the app, inside the trace. */
#include "stages/capture/embedded.h"
#include "stages/capture/sources/sources.h"

/* Returns what the command printed. */
static char *ask_about_app(const Target *target, const char *command, const char *app,
                           GError **error) {
    g_autoptr(GString) script = g_string_new(command);
    append_quoted(script, app);
    return target_ask(target, script->str, error);
}

gboolean launch_stop_app(const Target *target, const char *app, GError **error) {
    g_autofree char *said = ask_about_app(target, "am force-stop", app, error);
    return said != NULL;
}

void launch_add_job(Recording *recording) {
    const AppSource *source = &recording->request->launch;
    if (!source->wanted)
        return;
    g_autoptr(GError) error = NULL;
    g_autofree char *answer =
        ask_about_app(recording->target,
                      "cmd package resolve-activity --brief -a android.intent.action.MAIN "
                      "-c android.intent.category.LAUNCHER",
                      source->app, &error);
    if (!answer || !launch_stop_app(recording->target, source->app, &error)) {
        recording_fail(recording, "%s cannot be launched: %s", source->app, error->message);
        return;
    }
    const char *line_end = strrchr(g_strstrip(answer), '\n');
    const char *activity = line_end ? line_end + 1 : answer;
    if (!g_str_has_prefix(activity, source->app) || activity[strlen(source->app)] != '/') {
        recording_fail(recording,
                       "%s cannot be launched: it is not installed, or has no one "
                       "activity for the launcher",
                       source->app);
        return;
    }
    Job *job = recording_add_job(recording, "the launch", embedded_launch_sh, NULL);
    job_set(job, "ACTIVITY", activity);
    job_set(job, "INSTANCE", recording->target->name);
    job->hint = "is the phone awake and unlocked?";
}
