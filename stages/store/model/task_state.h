/* What the state in which a task left its CPU means. Nothing else looks at its bits or letters. */
#pragma once

#include "base/text.h"

typedef enum {
    TASK_STATE_UNKNOWN,
    TASK_RUNNABLE,        /* R */
    TASK_PREEMPTED,       /* R+: runnable too, and was stopped inside the kernel */
    TASK_SLEEPING,        /* S */
    TASK_UNINTERRUPTIBLE, /* D, and D|K */
    TASK_IDLE,            /* I, and D|N: a kernel thread that has no work */
    TASK_STOPPED,         /* T and t */
    TASK_PARKED,          /* P */
    TASK_WAKING,          /* W */
    TASK_DEAD,            /* X, Z and x */
} TaskState;

/* Linux has twice changed the bits above the lowest six. */
typedef enum { STATE_BITS_BEFORE_4_8, STATE_BITS_FROM_4_8, STATE_BITS_FROM_4_14 } StateBits;

/* `release` is as `uname -r` prints it. Where it is NULL or no version, the answer is guessed from
 * `seen`, all of the capture's state numbers ORed together. */
StateBits state_bits_of_kernel(const char *release, guint32 seen);

TaskState task_state_from_number(guint32 number, StateBits bits);
TaskState task_state_from_letters(Text letters);
/* As stored, such as "sleeping". NULL for TASK_STATE_UNKNOWN. */
const char *task_state_name(TaskState state);
