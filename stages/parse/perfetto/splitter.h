/* Cuts a trace into its packets, and unpacks compressed ones. It reads none of them. */
#pragma once

#include "stages/parse/format.h"

enum { MAX_PACKET_MIB = 256 };

typedef enum {
    SPLIT_PACKET,
    SPLIT_BAD_COMPRESSION, /* the rest of one compressed packet is lost; the trace goes on */
    /* The ends: */
    SPLIT_WHOLE,
    SPLIT_CUT,
    SPLIT_BROKEN,
} Split;

/* Where in the file compressed packets lie. All 0 for a packet that was not compressed. */
typedef struct {
    gint64 last_offset;
    gint64 zeros_offset; /* of a run of zeros in them, which a failed write leaves; else 0 */
} CompressedPlace;

typedef struct {
    Input *file;                /* the only field to set; borrowed */
    gint64 offset;              /* in the file, of the last packet or of the one that held it */
    gint64 unpacked_bytes;      /* past check_expansion(), splitting stops */
    CompressedPlace compressed; /* what that packet was unpacked from */

    size_t file_taken; /* the last packet's bytes are skipped only once it has been read */
    size_t unpacked_taken;
    Input *packed;
    Input *unpacked;
} Splitter;

/* On SPLIT_PACKET, sets `packet`, which lasts until the next call. */
Split splitter_next(Splitter *splitter, Text *packet);
void splitter_clear(Splitter *splitter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Splitter, splitter_clear)

Probe splitter_probe(Text start);
/* With a damaged length, a packet takes in those after it, which look like more payloads. */
gboolean packet_runs_into_others(Text packet);
