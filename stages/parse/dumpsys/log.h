/* Text that holds one dump or many, of one service or several, perhaps with a line that gives the
 * time before each. The files of a source share one DumpLog. Nothing is placed in time until the
 * last is read, as a later dump can tie the clocks together or complete a frame. */
#pragma once

#include "stages/parse/dumpsys/rings.h"
#include "stages/parse/dumpsys/stamps.h"
#include "stages/parse/format.h"
#include "stages/store/model/tracks.h"

typedef struct DumpLog DumpLog;

/* One service's dump. Lines come without blanks, quotes and separators at their ends. */
typedef struct {
    /* Whether the line is one that only this kind has. Later lines are its until another's comes.
     */
    gboolean (*opens)(Text line);
    /* Returns whether the line held data. */
    gboolean (*read)(DumpLog *log, gpointer state, Text line);
    /* Optional: a quick test for its plain rows, which can be nothing else. */
    gboolean (*is_row)(Text line);
    /* Optional: the dump is over. */
    void (*end)(DumpLog *log, gpointer state);
    /* Optional: the source's last file is over. */
    void (*finish)(DumpLog *log, gpointer state);

    size_t state_size;          /* zeroed at first, and kept from dump to dump */
    GDestroyNotify clear_state; /* optional */
    const char *why_empty;
} DumpKind;

extern const DumpKind gfxinfo_dump, latency_dump, meminfo_dump, cpuinfo_dump, battery_dump,
    thermal_dump, time_in_state_dump, timestats_dump;

/* When some dumps were taken. */
typedef struct {
    Stamp stamp;
    gboolean has_realtime;
    gint64 realtime_ns; /* the boot clock, from a dump's own Uptime line */
    gboolean has_dump;  /* of any service */
    gboolean answered;  /* a dump told of a live app or layer */
    gboolean refused;   /* the device printed an error */
    gboolean polled_frames;
    gboolean before_recording; /* its frames only tell where the recording starts */
    gint64 newest_present_ns;  /* monotonic; 0 when there is none */
} Moment;

typedef struct {
    Track *track;
    guint moment;
    double value;
} Reading;

struct DumpLog {
    Source *source;
    Line line;        /* the one being read, as it was */
    char *subject;    /* the layer or package that the last poll line or command named, or NULL */
    GString *caption; /* the line before, unless that opened a dump */
    GArray *moments;  /* Moment; the last is now */
    GArray *readings; /* Reading */
    Rings *rings;
    gboolean is_one_moment; /* its dumps describe one instant, though they take a while to write */
};

void dump_log_init(DumpLog *log, Source *source);
void dump_log_clear(DumpLog *log);

/* Starts a new moment. */
void dump_log_stamp(DumpLog *log, Stamp stamp);
/* Takes "Uptime: A Realtime: B", or returns FALSE. */
gboolean dump_log_uptime(DumpLog *log, Text line);
/* Frames were dumped now. `newest_ns` is the last present among them, or 0. */
void dump_log_poll_frames(DumpLog *log, gint64 newest_ns);
/* The frames that are dumped now, and older ones, are no part of the recording. */
void dump_log_mark_before_recording(DumpLog *log);
gboolean dump_log_is_before_recording(const DumpLog *log);
/* A dump of some service starts now. */
void dump_log_open_dump(DumpLog *log);
/* The device printed an error in place of a dump. */
void dump_log_refusal(DumpLog *log);
/* A value of a track by name, now. `unit` is for a TRACK_COUNTER, and else NULL. */
void dump_log_add(DumpLog *log, TrackKind kind, Text name, const char *unit, double value);
/* Counts the current line as damage, or as cut short if the file ends in it. */
void dump_log_damage(const DumpLog *log, const char *problem);

/* Puts the readings and frames on one clock, and adds them to the source. */
void dump_log_settle(DumpLog *log);
