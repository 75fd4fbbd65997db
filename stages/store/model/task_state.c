#include "stages/store/model/task_state.h"

/* The bits of kernels before 4.14, in the order of these letters, and two that stand for more. */
static const char letter_of_bit[] = "SDTtXZxKWPNI+";
enum {
    INTERRUPTIBLE = 1 << 0,
    UNINTERRUPTIBLE = 1 << 1,
    STOPPED_OR_TRACED = 3 << 2,
    EXITED_OR_DEAD = 7 << 4,
    WAKING = 1 << 8,
    PARKED = 1 << 9,
    NO_LOAD = 1 << 10,
    IDLE = 1 << 11,
    PREEMPTED = 1 << 12,
};

static TaskState state_of_flags(guint32 flags) {
    if (flags & PREEMPTED)
        return TASK_PREEMPTED;
    if (flags & EXITED_OR_DEAD)
        return TASK_DEAD;
    if (flags & IDLE || (flags & UNINTERRUPTIBLE && flags & NO_LOAD))
        return TASK_IDLE;
    if (flags & UNINTERRUPTIBLE)
        return TASK_UNINTERRUPTIBLE;
    if (flags & INTERRUPTIBLE)
        return TASK_SLEEPING;
    if (flags & STOPPED_OR_TRACED)
        return TASK_STOPPED;
    if (flags & PARKED)
        return TASK_PARKED;
    if (flags & WAKING)
        return TASK_WAKING;
    return flags ? TASK_STATE_UNKNOWN : TASK_RUNNABLE;
}

StateBits state_bits_of_kernel(const char *release, guint32 seen) {
    Text text = text_of(release ? release : "");
    gint64 major = 0;
    gint64 minor = 0;
    if (text_take_int(&text, &major) && text_take(&text, TEXT(".")) && text_take_int(&text, &minor))
        return major > 4 || (major == 4 && minor >= 14) ? STATE_BITS_FROM_4_14
               : major == 4 && minor >= 8               ? STATE_BITS_FROM_4_8
                                                        : STATE_BITS_BEFORE_4_8;
    /* Preemption is common, and is each kernel's highest bit. */
    if (seen & 0x1000)
        return STATE_BITS_FROM_4_8;
    return seen < 0x200 && seen & 0x180 ? STATE_BITS_FROM_4_14 : STATE_BITS_BEFORE_4_8;
}

TaskState task_state_from_number(guint32 number, StateBits bits) {
    if (bits == STATE_BITS_FROM_4_14) {
        if (number >= 0x200)
            return TASK_STATE_UNKNOWN;
        return state_of_flags((number & 0x3f) | (number & 0x40 ? PARKED : 0) |
                              (number & 0x80 ? IDLE : 0) | (number & 0x100 ? PREEMPTED : 0));
    }
    /* NO_LOAD never stands alone, and before 4.2 its bit was that of preemption. */
    gboolean preempted =
        bits == STATE_BITS_FROM_4_8 ? number & 0x1000 : number & 0x800 || number == NO_LOAD;
    return state_of_flags((number & 0x7ff) | (preempted ? PREEMPTED : 0));
}

TaskState task_state_from_letters(Text letters) {
    guint32 flags = 0;
    for (size_t i = 0; i < letters.size; i++) {
        const char *bit = memchr(letter_of_bit, letters.at[i], sizeof letter_of_bit - 1);
        if (bit)
            flags |= 1U << (bit - letter_of_bit);
        else if (letters.at[i] != (i ? '|' : 'R'))
            return TASK_STATE_UNKNOWN;
    }
    return letters.size ? state_of_flags(flags) : TASK_STATE_UNKNOWN;
}

const char *task_state_name(TaskState state) {
    static const char *const names[] = {
        [TASK_RUNNABLE] = "runnable", [TASK_PREEMPTED] = "preempted",
        [TASK_SLEEPING] = "sleeping", [TASK_UNINTERRUPTIBLE] = "uninterruptible",
        [TASK_IDLE] = "idle",         [TASK_STOPPED] = "stopped",
        [TASK_PARKED] = "parked",     [TASK_WAKING] = "waking",
        [TASK_DEAD] = "dead",
    };
    return names[state];
}
