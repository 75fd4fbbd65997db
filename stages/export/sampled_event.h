/* The event that an export of stack samples is about. */
#pragma once

#include "stages/store/model/stacks.h"

/* The index of the event called `name`, or of the main one for NULL. -1 is an error, which is also
 * what a NULL profile and one without stacks give. */
int sampled_event_find(const Profile *profile, const char *name, GError **error);
