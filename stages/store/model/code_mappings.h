/* Where a stack frame's code lies in a file. That, unlike its address at run time, is enough to
 * find its function later in an unstripped copy of the file. */
#pragma once

#include "base/names.h"

typedef guint32 CodeMappingId; /* from 1 */
enum { CODE_MAPPING_NONE = 0 };

/* What the relative addresses of a mapping's frames count from. */
typedef enum {
    ADDRESS_VIRTUAL,     /* as the file's symbols do */
    ADDRESS_FILE_OFFSET, /* from its first byte; its program headers give the virtual address */
    ADDRESS_RUNTIME,     /* from 0, as for the kernel and compiled Java */
} AddressKind;

/* The same part of the same file is one mapping, in whichever process and at whichever address. */
typedef struct {
    NameId path;
    NameId build_id; /* in lower-case hex, or NAME_NONE. Recorders can pad it with zeros */
    AddressKind addresses;
    guint64 file_offset; /* of what was mapped, which tells the libraries inside an APK apart */
    guint64 size;        /* of what was first mapped there; 0 when it is not known */
} CodeMapping;

typedef struct CodeMappings CodeMappings;

CodeMappings *code_mappings_new(void);
void code_mappings_free(CodeMappings *mappings);

/* Finds or adds it. */
CodeMappingId code_mappings_intern(CodeMappings *mappings, CodeMapping mapping);
const CodeMapping *code_mappings_at(const CodeMappings *mappings, CodeMappingId id);
/* The highest id. */
guint code_mappings_count(const CodeMappings *mappings);

/* The bytes of a build id as CodeMapping keeps them. One that is empty or all zeros is none. */
NameId build_id_intern(Names *names, Text bytes);
