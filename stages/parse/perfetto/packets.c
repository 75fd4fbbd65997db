#include "stages/parse/perfetto/packets.h"

#include "stages/parse/perfetto/packet_fields.h"
#include "stages/parse/perfetto/splitter.h"
#include "stages/store/model/unread.h"

#define DAMAGED_PACKETS "damaged packets"

enum {
    TRUSTED_UID = 3,
    TIMESTAMP = 8,
    SEQUENCE_ID = 10,
    INTERNED_DATA = 12,
    SEQUENCE_FLAGS = 13,
    STATE_CLEARED = 41,
    PREVIOUS_PACKET_DROPPED = 42,
    TIMESTAMP_CLOCK_ID = 58,
    PACKET_DEFAULTS = 59,
    TRUSTED_PID = 79,
    FIRST_PACKET_ON_SEQUENCE = 87,
    MACHINE_ID = 98,
};

enum { FLAG_STATE_CLEARED = 1, FLAG_NEEDS_STATE = 2 };

typedef struct {
    gboolean timed;
    ClockTime time;
    guint32 sequence_id;
    guint64 flags;
    gboolean follows_loss;
    gboolean starts_sequence;
    gboolean from_other_machine;
    gboolean changes_state; /* it has defaults or interned data */
    int payloads;
} Header;

/* FALSE for a field that is not of the header. */
static gboolean read_header_field(const ProtoField *field, Header *header) {
    switch (field->number) {
    case TIMESTAMP:
        header->timed = TRUE;
        header->time.ts_ns = (gint64)field->value;
        return TRUE;
    case TIMESTAMP_CLOCK_ID:
        header->time.clock_id = field->value;
        return TRUE;
    case SEQUENCE_ID:
        header->sequence_id = (guint32)field->value;
        return TRUE;
    case SEQUENCE_FLAGS:
        header->flags |= field->value;
        return TRUE;
    case STATE_CLEARED:
        header->flags |= field->value ? FLAG_STATE_CLEARED : 0;
        return TRUE;
    case PREVIOUS_PACKET_DROPPED:
        header->follows_loss = field->value != 0;
        return TRUE;
    case FIRST_PACKET_ON_SEQUENCE:
        header->starts_sequence = field->value != 0;
        return TRUE;
    case MACHINE_ID:
        header->from_other_machine = field->value != 0;
        return TRUE;
    case PACKET_DEFAULTS:
    case INTERNED_DATA:
        header->changes_state = TRUE;
        return TRUE;
    default:
        return field->number == TRUSTED_UID || field->number == TRUSTED_PID;
    }
}

static gboolean read_header(Text packet, Header *header) {
    Proto proto = proto_open(packet);
    ProtoField field;
    while (proto_next(&proto, &field))
        header->payloads += !read_header_field(&field, header);
    return !proto.broken && (header->payloads < 2 || !packet_runs_into_others(packet));
}

/* With no `sequence`, what was lost may have been of any. */
static void tell_of_loss(PerfettoReader *reader, const PerfettoSequence *sequence) {
    for (const PacketHandler *const *handler = reader->handlers; *handler; handler++) {
        guint32 field = (*handler)->field;
        if ((*handler)->lose && (!sequence || sequence->carried[field / 64] >> field % 64 & 1))
            (*handler)->lose(reader);
    }
}

/* Every sequence's first packet claims a loss, so only a later one counts. */
static void follow_sequence(PerfettoReader *reader, const Header *header) {
    gpointer key = GUINT_TO_POINTER(header->sequence_id);
    reader->sequence = g_hash_table_lookup(reader->sequences, key);
    if (!reader->sequence) {
        reader->sequence = perfetto_sequence_new(header->sequence_id);
        g_hash_table_insert(reader->sequences, key, reader->sequence);
    } else if (header->follows_loss && !header->starts_sequence) {
        perfetto_count_damage(reader, ISSUE_DATA_LOSS, "places where the recorder dropped packets");
        tell_of_loss(reader, reader->sequence);
        perfetto_sequence_lose(reader->sequence);
        custom_clocks_lose(reader->custom_clocks, header->sequence_id);
    }
    if (header->flags & FLAG_STATE_CLEARED)
        perfetto_sequence_clear(reader->sequence);
}

static gboolean update_state(PerfettoReader *reader, Text packet) {
    gboolean whole = TRUE;
    ProtoField field;
    for (Proto proto = proto_open(packet); proto_next(&proto, &field);) {
        if (field.number == PACKET_DEFAULTS)
            whole &= perfetto_sequence_set_defaults(reader->sequence, field.bytes);
        else if (field.number == INTERNED_DATA)
            whole &=
                perfetto_sequence_intern(reader->sequence, field.bytes, reader->interned_kinds);
    }
    return whole;
}

static void resolve_time(PerfettoReader *reader, Header *header) {
    reader->packet_is_timed = header->timed;
    if (!header->time.clock_id)
        header->time.clock_id = reader->sequence->default_clock_id;
    if (header->timed && header->time.clock_id >= BUILTIN_CLOCKS)
        custom_clocks_resolve(reader->custom_clocks, header->sequence_id, &header->time);
}

static gboolean hand_over(PerfettoReader *reader, const Header *header, const ProtoField *payload) {
    const PacketHandler *handler = reader->fields[payload->number].handler;
    PerfettoSequence *sequence = reader->sequence;
    sequence->carried[payload->number / 64] |= G_GUINT64_CONSTANT(1) << payload->number % 64;
    if (header->flags & FLAG_NEEDS_STATE && !sequence->state_is_whole) {
        perfetto_count_damage(reader, ISSUE_DATA_LOSS,
                              "packets left out as they build on packets that were lost");
        return TRUE;
    }
    if (handler->read)
        return handler->read(reader, payload->bytes);

    gint64 ts_ns = header->timed ? header->time.ts_ns : reader->latest_ns;
    guint64 clock_id = header->time.clock_id;
    if (!time_is_valid(ts_ns))
        return FALSE;
    if (header->timed && clock_id && !perfetto_to_boot(reader, clock_id, &ts_ns) &&
        !(handler->stands_alone && perfetto_adopt_clock(reader, clock_id))) {
        perfetto_count_damage(reader, ISSUE_UNALIGNED_CLOCK,
                              "packets left out as no snapshot ties their clock to the boot clock");
        return TRUE;
    }
    return handler->read_timed(reader, ts_ns, payload->bytes);
}

static void count_unread(Source *source, guint32 number, gint64 count) {
    const char *name = packet_field_name(number);
    g_autofree char *unnamed = name ? NULL : g_strdup_printf("packet_field_%u", number);
    if (!packet_field_is_bookkeeping(number))
        source_count_unread(source, text_of(name ? name : unnamed), count);
}

static gboolean read_payload(PerfettoReader *reader, const Header *header,
                             const ProtoField *payload) {
    guint32 number = payload->number;
    gboolean is_known = packet_field_name(number) != NULL;
    if (payload->type != WIRE_BYTES)
        return !is_known; /* a newer field of the header */
    if (number >= PACKET_FIELD_LIMIT) {
        count_unread(reader->source, number, 1);
        return TRUE;
    }
    if (reader->fields[number].handler)
        return hand_over(reader, header, payload);
    reader->fields[number].unread++;
    /* Damage that starts in a packet that nothing reads is still damage to the file. */
    return !is_known || number == PACKET_SYNCHRONIZATION_MARKER || proto_is_whole(payload->bytes);
}

void perfetto_packet(PerfettoReader *reader, Text packet) {
    Header header = {0};
    if (!read_header(packet, &header)) {
        perfetto_count_damage(reader, ISSUE_CORRUPT, DAMAGED_PACKETS);
        tell_of_loss(reader, NULL);
        return;
    }
    if (header.from_other_machine) {
        perfetto_count_damage(reader, ISSUE_UNSUPPORTED, "packets of other machines, left out");
        return;
    }
    follow_sequence(reader, &header);
    gboolean whole = !header.changes_state || update_state(reader, packet);
    resolve_time(reader, &header);
    Header unused = {0};
    ProtoField field;
    for (Proto proto = proto_open(packet); header.payloads && proto_next(&proto, &field);) {
        if (!read_header_field(&field, &unused)) {
            whole &= read_payload(reader, &header, &field);
            header.payloads--;
        }
    }
    if (!whole)
        perfetto_count_damage(reader, ISSUE_CORRUPT, DAMAGED_PACKETS);
}

void perfetto_open_packets(PerfettoReader *reader, const PacketHandler *const *handlers) {
    reader->handlers = handlers;
    reader->custom_clocks = custom_clocks_new();
    reader->sequences =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)perfetto_sequence_free);
    for (; *handlers; handlers++) {
        const PacketHandler *handler = *handlers;
        g_assert(handler->field < PACKET_FIELD_LIMIT && !reader->fields[handler->field].handler);
        reader->fields[handler->field] =
            (PacketField){handler, handler->open ? handler->open(reader) : NULL};
        reader->interned_kinds |= handler->interned;
    }
}

void perfetto_close_packets(PerfettoReader *reader) {
    reader->sequence = NULL;
    g_clear_pointer(&reader->sequences, g_hash_table_unref);
    g_clear_pointer(&reader->custom_clocks, custom_clocks_free);
    for (const PacketHandler *const *handler = reader->handlers; *handler; handler++)
        if ((*handler)->close)
            (*handler)->close(reader, perfetto_state(reader, (*handler)->field));
    for (guint32 number = 0; number < PACKET_FIELD_LIMIT; number++)
        if (reader->fields[number].unread)
            count_unread(reader->source, number, reader->fields[number].unread);
}
