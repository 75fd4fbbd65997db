/* Keeps two programs from writing to one folder. The system drops the lock of one that is killed.
 */
#pragma once

#include <glib.h>

typedef struct FolderLock FolderLock;

/* Creates the folder. Does not wait: a folder that is held is ERROR_USAGE. */
FolderLock *folder_lock(const char *folder, GError **error);
/* The same, for programs that may work beside each other, but not beside one that has the whole. */
FolderLock *folder_lock_shared(const char *folder, GError **error);
void folder_unlock(FolderLock *lock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FolderLock, folder_unlock)
