/* Reads a finished workbook back, to catch the writes that failed unnoticed. */
#include <expat.h>
#include <unzip.h>

#include "base/parallel.h"
#include "stages/report/xlsx/parts.h"

enum { BLOCK_BYTES = 65536 };

typedef struct {
    const char *path;
    int next_part; /* both are atomic */
    int faults;
} Check;

static gboolean part_is_whole(unzFile zip, XML_Parser parser) {
    if (unzOpenCurrentFile(zip) != UNZ_OK || !XML_ParserReset(parser, NULL))
        return FALSE;
    gboolean whole;
    int size;
    do {
        size = unzReadCurrentFile(zip, XML_GetBuffer(parser, BLOCK_BYTES), BLOCK_BYTES);
        whole = size >= 0 && XML_ParseBuffer(parser, size, size == 0) == XML_STATUS_OK;
    } while (whole && size > 0);
    return unzCloseCurrentFile(zip) == UNZ_OK && whole; /* closing compares the CRC */
}

/* Each thread walks the whole directory, and reads the parts that no other has taken. */
static void check_parts(G_GNUC_UNUSED guint thread, gpointer data) {
    Check *check = data;
    /* This starts from the directory at the zip's end, so it refuses a cut file. */
    unzFile zip = unzOpen64(check->path);
    XML_Parser parser = XML_ParserCreate(NULL);
    int status = unzGoToFirstFile(zip);
    for (int part = 0; status == UNZ_OK; part++) {
        gboolean mine = g_atomic_int_compare_and_exchange(&check->next_part, part, part + 1);
        status = !mine || part_is_whole(zip, parser) ? unzGoToNextFile(zip) : UNZ_BADZIPFILE;
    }
    if (status != UNZ_END_OF_LIST_OF_FILE)
        g_atomic_int_inc(&check->faults);
    XML_ParserFree(parser);
    unzClose(zip);
}

gboolean xlsx_is_whole(const char *path) {
    Check check = {path};
    parallel_for(parallel_threads(), check_parts, &check);
    return !check.faults;
}
