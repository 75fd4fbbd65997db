/* A chart as plain data. The PNG and workbook writers each draw it their own way. */
#pragma once

#include <glib.h>

typedef enum {
    CHART_XY,           /* series over a numeric x, each in its own style */
    CHART_BARS,         /* a group of bars for each category; a point's x indexes `categories` */
    CHART_STACKED_BARS, /* the same, stacked */
    CHART_HEAT_MAP,     /* a row for each series; a point's y colours it up to the next point */
    CHART_FLAME,        /* a flame graph of `boxes` */
    CHART_TIMELINE,     /* lanes of threads, from `blocks`; see timeline.h */
} ChartKind;

typedef enum {
    SERIES_LINE,
    SERIES_STEP,  /* a value holds until the next point */
    SERIES_MARKS, /* a dot at each point, and no line */
    SERIES_RULE,  /* a dashed line to measure against, such as a budget; one point spans the plot */
    SERIES_BAND,  /* a shaded range behind the rest; points come in pairs, low then high */
} SeriesStyle;

/* A y of NaN starts a gap, which lasts until the next point. */
typedef struct {
    double x;
    double y;
} ChartPoint;

typedef struct {
    char *name;
    SeriesStyle style;
    int axis;          /* index into Chart.y */
    gboolean thinned;  /* the points are fewer than the data; see thinning.h */
    double stretch;    /* if thinned: the width of its columns, where they are aligned; else 0 */
    char *unit;        /* of a heat map's row that is coloured within its own range; else NULL */
    gboolean alarming; /* drawn in the colour of failure */
    gboolean filled;   /* a SERIES_STEP that is painted down to the axis, behind earlier series */
    GArray *points;    /* ChartPoint, by rising x */
    GArray *means;     /* of thinned steps: ChartPoint, the mean of each column; can be NULL */
} Series;

typedef struct {
    char *label; /* "Load"; NULL on an unused y axis */
    char *unit;  /* "%"; can be NULL */
    double min;  /* NaN fits the data */
    double max;
} ChartAxis;

/* A frame of a flame graph. A parent comes before its children, and lies around them. A call that
 * only the earlier profile of a differential graph has is a frame of no width. */
typedef struct {
    double start; /* in the unit of the x axis, whose max is the whole */
    double width;
    double change; /* in a differential graph, how much it grew, in that unit; else NaN */
    guint32 depth; /* 0 at the root */
    guint32 name;  /* index into `categories`, or FLAME_NARROW */
} FlameBox;

/* The name of the frame that stands for a caller's callees that were too narrow to keep. */
#define FLAME_NARROW G_MAXUINT32

/* These numbers are stored in capture.db. The states come first. */
typedef enum {
    BLOCK_RUNNING,
    BLOCK_RUNNABLE,
    BLOCK_IO,
    BLOCK_BLOCKED,
    BLOCK_SLEEPING,
    BLOCK_UNKNOWN,
    BLOCK_SLICE,
    BLOCK_MOMENT, /* a line across all lanes at `start`, such as a deadline */
} BlockKind;

typedef struct {
    BlockKind kind;
    double start;
    double end;
    guint lane;        /* index into `categories` */
    guint row;         /* of a slice, from 0 */
    gboolean on_path;  /* of a state */
    const char *label; /* can be NULL */
} TimelineBlock;

/* A named stretch of the x axis, such as a phase. */
typedef struct {
    double start;
    double end;
    guint row; /* of its label, from 0; shades of one row do not overlap */
    guint hue; /* the same for each shade of that name */
    const char *name;
} Shade;

/* All text is valid UTF-8, owned by the chart, and never markup. */
typedef struct {
    char *name;   /* unique in its run; names the file */
    char *module; /* what made it; NULL for a chart that the user asked for */
    char *title;
    char *note; /* a line under the title; can be NULL */
    ChartKind kind;
    ChartAxis x;
    ChartAxis y[2];        /* left and right. A heat map's y[0] describes its colours */
    gboolean horizontal;   /* bars grow to the right, which suits long category names */
    gboolean ordinal;      /* the series are ordered steps, such as frequencies: colour by a ramp */
    int overview_rank;     /* its place in the run's overview from the top; 0 keeps it out */
    GPtrArray *categories; /* char *. On CHART_XY they label x = 0, 1, ... in place of numbers */
    GPtrArray *libraries;  /* char *, by category: where a flame graph's function is, or NULL */
    GPtrArray *series;     /* Series * */
    GArray *boxes;         /* FlameBox */
    GArray *blocks;        /* TimelineBlock */
    GArray *shades;        /* Shade; for CHART_XY and CHART_HEAT_MAP */
    gconstpointer clock;   /* for its maker: whose time the x axis is; can be NULL */
} Chart;

Chart *chart_new(ChartKind kind, const char *name, const char *title);
void chart_free(Chart *chart);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chart, chart_free)

void chart_label_axis(ChartAxis *axis, const char *label, const char *unit);
void chart_set_note(Chart *chart, const char *format, ...) G_GNUC_PRINTF(2, 3);
void chart_extend_note(Chart *chart, const char *sentence);
/* Returns the category's index, which is the x of its points. */
guint chart_add_category(Chart *chart, const char *name);
/* The same for a function of a flame graph. `library` can be NULL. */
guint chart_add_function(Chart *chart, const char *name, const char *library);
Series *chart_new_series(Chart *chart, const char *name, SeriesStyle style);
/* Copies the name. */
void chart_add_shade(Chart *chart, Shade shade);
void series_add(Series *series, double x, double y);

guint64 chart_count_points(const Chart *chart);

enum { MAX_OWN_SCALE_ROWS = 24 };
/* How many of a heat map's series are drawn. A page offers the rest as lines. */
guint chart_heat_rows(const Chart *chart);

/* Whether the series is marks like the one before it, so that a legend needs no key for it. */
gboolean chart_repeats_key(const Chart *chart, guint index);

/* Removes the series that have no point. Returns whether anything is left to draw. */
gboolean chart_prune(Chart *chart);

/* Moves the series of `second` onto `chart`: its left axis if the units agree, else its right.
 * Returns FALSE, moving nothing, when either is not CHART_XY. */
gboolean chart_overlay(Chart *chart, Chart *second);
