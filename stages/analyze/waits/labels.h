/* Threads' labels, "process/thread", for where room is short. */
#pragma once

#include <string.h>

/* "logd/logd.writer" in "/system/bin/logd/logd.writer". */
static inline const char *label_without_folder(const char *label) {
    if (*label != '/')
        return label;
    const char *start = strrchr(label, '/');
    while (start > label && start[-1] != '/')
        start--;
    return start;
}
