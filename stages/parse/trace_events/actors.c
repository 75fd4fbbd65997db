#include "stages/parse/trace_events/actors.h"

#include <xxhash.h>

#define FIRST_SPARE_TID (G_GINT64_CONSTANT(1) << 33)
/* So early that what the kernel or a listing says of a task wins. */
#define BEFORE_ALL_NS (1 - TIME_LIMIT_NS)

typedef struct {
    gint64 pid;
    gint64 tid;
    NameId pid_word;
    NameId tid_word;
} Key;

typedef struct {
    Key key;
    Actor actor;
} Entry;

struct Actors {
    Source *source;
    GHashTable *entries;
    GHashTable *taken;         /* a set of Task */
    GHashTable *process_names; /* Task -> NameId */
    Entry *recent;
    gint64 next_spare;
};

static guint hash_key(gconstpointer key) {
    return (guint)XXH3_64bits(key, sizeof(Key));
}

static gboolean equal_keys(gconstpointer a, gconstpointer b) {
    return memcmp(a, b, sizeof(Key)) == 0;
}

Actors *actors_new(Source *source) {
    Actors *actors = g_new(Actors, 1);
    *actors = (Actors){source, g_hash_table_new_full(hash_key, equal_keys, g_free, NULL),
                       g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL),
                       .next_spare = FIRST_SPARE_TID};
    return actors;
}

static void name_process(gpointer task, gpointer name, gpointer data) {
    Source *source = data;
    if (!((Task *)task)->newest_name.size)
        task_saw_command(source, task, BEFORE_ALL_NS,
                         text_of(names_text(source->store->names, GPOINTER_TO_UINT(name))));
}

void actors_close(Actors *actors) {
    g_hash_table_foreach(actors->process_names, name_process, actors->source);
    g_hash_table_unref(actors->process_names);
    g_hash_table_unref(actors->entries);
    g_hash_table_unref(actors->taken);
    g_free(actors);
}

/* A task that cannot have its own number gets a spare one, and the id becomes its name. */
static Task *new_task(Actors *actors, ActorId id, gboolean leads) {
    Source *source = actors->source;
    Task *task = id.word || id.is_private ? NULL : source_task(source, id.number);
    if (task && g_hash_table_add(actors->taken, task))
        return task;
    do
        task = source_task(source, actors->next_spare++);
    while (!g_hash_table_add(actors->taken, task));
    g_autofree char *name =
        id.word ? g_strdup(names_text(source->store->names, id.word))
                : g_strdup_printf("%s %" G_GINT64_FORMAT, leads ? "pid" : "tid", id.number);
    task_list_name(source, task, BEFORE_ALL_NS, text_of(name));
    return task;
}

/* `process` is NULL for a main thread. */
static Entry *find_or_add(Actors *actors, Key key, ActorId id, Task *process, gint64 ts_ns) {
    Entry *entry = g_hash_table_lookup(actors->entries, &key);
    if (entry || g_hash_table_size(actors->entries) == MAX_ACTORS)
        return entry;
    Task *task = new_task(actors, id, !process);
    entry = g_new(Entry, 1);
    *entry = (Entry){key, {task, process ? process : task}};
    task_saw_process(actors->source, task, ts_ns, entry->actor.process->tid);
    g_hash_table_add(actors->entries, entry);
    return entry;
}

const Actor *actors_thread(Actors *actors, ActorId pid, ActorId tid, gint64 ts_ns) {
    Key key = {pid.number, tid.number, pid.word, tid.word};
    if (!actors->recent || !equal_keys(&actors->recent->key, &key)) {
        Key main_key = {pid.number, pid.number, pid.word, pid.word};
        const Entry *main_thread = find_or_add(actors, main_key, pid, NULL, ts_ns);
        actors->recent =
            main_thread ? find_or_add(actors, key, tid, main_thread->actor.task, ts_ns) : NULL;
    }
    return actors->recent ? &actors->recent->actor : NULL;
}

void actors_name_process(Actors *actors, const Actor *actor, Text name) {
    if (name.size)
        g_hash_table_insert(actors->process_names, actor->process,
                            GUINT_TO_POINTER(names_intern(actors->source->store->names, name)));
}
