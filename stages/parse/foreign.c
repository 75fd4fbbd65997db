#include "stages/parse/foreign.h"

#define UNPACK(name, command)                                                                      \
    "it is packed with " name ", which is not read; unpack it with `" command "`"
#define TOO_DEEP                                                                                   \
    "it is packed past the limit of 4 archives, or of 4 compressions, inside each other"
#define ART_TRACE                                                                                  \
    "it is an ART method trace, which is not read; record with `simpleperf record -g`, or with "   \
    "Android Studio's callstack samples"

/* Pictures, documents and programs are left out: alone in a folder, a file that is named here
 * fails its run, as it may have been meant as the capture. */
static const struct {
    const char *magic; /* at the start, after any white space */
    const char *mark;  /* if set, also somewhere in the first bytes */
    const char *explanation;
} foreign_formats[] = {
    {"BZh", "1AY&SY", UNPACK("bzip2", "bunzip2")},
    {"\x04\x22\x4d\x18", NULL, UNPACK("LZ4", "lz4 -d")},
    {"7z\xbc\xaf\x27\x1c", NULL, UNPACK("7-Zip", "7z x")},
    {"Rar!\x1a\x07", NULL, UNPACK("RAR", "unrar x")},
    {"PK\x03\x04", NULL, TOO_DEEP},
    {"\x1f\x8b\x08", NULL, TOO_DEEP},
    {"\x28\xb5\x2f\xfd", NULL, TOO_DEEP},
    {"\xfd\x37zXZ", NULL, TOO_DEEP},
    {"version https://git-lfs", NULL,
     "it is a Git LFS pointer, and not the capture; fetch that with `git lfs pull`"},
    {"{", "\"benchmarks\"",
     "it is the JSON of a benchmark library other than Jetpack's, which is not read; write the "
     "numbers as a CSV of metric,value"},
    {"{", "\"counter-value\"",
     "it is the JSON of `perf stat -j`, which is not read; count with `perf stat -x,`"},
    {"packet {", NULL,
     "it is a Perfetto trace as text; give the binary trace, or make one with `protoc "
     "--encode=perfetto.protos.Trace perfetto_trace.proto`"},
    {"*version", "clock=", ART_TRACE},
    {"JAVA PROFILE 1.0", NULL,
     "it is a Java heap dump (HPROF), which is not read; take a native one with `am dumpheap -n`, "
     "or poll `dumpsys meminfo`"},
    {"CSVBIN", NULL,
     "it is the CSV Profiler's binary form; convert it with Unreal's `CsvConvert -outFormat csv`"},
};

const char *foreign_format_explain(Text start) {
    enum { MARK_WITHIN_BYTES = 16 << 10 };
    Text head = text_trim((Text){start.at, MIN(start.size, MARK_WITHIN_BYTES)});
    for (guint i = 0; i < G_N_ELEMENTS(foreign_formats); i++)
        if (text_starts(head, text_of(foreign_formats[i].magic)) &&
            (!foreign_formats[i].mark || text_find(head, text_of(foreign_formats[i].mark))))
            return foreign_formats[i].explanation;
    return NULL;
}
