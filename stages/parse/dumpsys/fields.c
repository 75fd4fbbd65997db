#include "stages/parse/dumpsys/fields.h"

guint fields_split(Text line, Text *fields, guint most) {
    const char *separator = "\t;, ";
    while (separator[1] && !text_find(line, (Text){separator, 1}))
        separator++;
    guint count = 0;
    while (line.size) {
        Text field = text_strip(text_take_until(&line, *separator), " \"");
        if (field.size && count < most)
            fields[count] = field;
        count += field.size > 0;
    }
    return count;
}

gboolean heading_read_process(Text rest, gint64 *pid, Text *name) {
    if (!text_take_int(&rest, pid))
        return FALSE;
    text_take_until(&rest, '[');
    *name = text_take_until(&rest, ']');
    return name->size > 0;
}
