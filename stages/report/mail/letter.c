#include "stages/report/mail/letter.h"

#include "stages/report/text/printable.h"

enum { LINE_WIDTH = 400, CELL_WIDTH = 40 };

/* Outlook for Windows pads only cells, and limits the width only of tables. */
#define TABLE "<table role=\"presentation\" width=\"100%\" cellpadding=\"0\" cellspacing=\"0\" "
#define FONT "font-family:Arial,sans-serif;"
#define FAINT "color:#57606a"

/* Programs that know no dark scheme drop this, and keep the light one or invert it themselves. */
#define DARK_STYLE                                                                                 \
    "<style>@media (prefers-color-scheme:dark){\n"                                                 \
    ".page,.plain{background-color:#14171b!important;color:#e4e7eb!important}\n"                   \
    ".faint{color:#a0a8b3!important}\n.link{color:#74b7f2!important}\n"                            \
    ".good{background-color:#16301e!important;color:#b7f0c5!important}\n"                          \
    ".warning{background-color:#3a2e10!important;color:#f5dc9a!important}\n"                       \
    ".bad{background-color:#431c1a!important;color:#ffd2cd!important}\n}</style>"

static const struct {
    const char *class_name;
    const char *css;
    const char *strong; /* a banner's background */
} inks[] = {
    [INK_PLAIN] = {"plain", "color:#1f2328", "#57606a"},
    [INK_GOOD] = {"good", "color:#14532d;background-color:#dcf5e3", "#1a7f37"},
    [INK_WARNING] = {"warning", "color:#5c3c00;background-color:#fff4ce", "#8a5a00"},
    [INK_BAD] = {"bad", "color:#6e1511;background-color:#fde3e1", "#b3261e"},
};

static const struct {
    const char *text_lead;
    int gap_px; /* above it */
    const char *css;
} lines[] = {
    [LINE_BANNER] = {"", 0, "font-size:20px;font-weight:bold"},
    [LINE_FINDING] = {"\n", 8, "font-size:17px;line-height:24px"},
    [LINE_HEADING] = {"\n", 24, "font-size:17px;font-weight:bold"},
    [LINE_CAPTION] = {"  ", 12, "font-size:14px;font-weight:bold"},
    [LINE_ITEM] = {"- ", 6, "font-size:14px;line-height:20px"},
    [LINE_ASIDE] = {"  ", 6, "font-size:13px;line-height:18px"},
    [LINE_CLOSING] = {"\n", 20, "font-size:14px"},
};

static char *escaped(const char *text, guint max_width) {
    g_autofree char *printable = printable_within(text, max_width);
    return g_markup_escape_text(printable, -1);
}

void letter_start(Letter *letter) {
    g_string_append(
        letter->html,
        "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
        "<meta name=\"color-scheme\" content=\"light dark\">\n" DARK_STYLE "</head>\n"
        "<body class=\"page\" style=\"margin:0;background-color:#ffffff\">\n" TABLE
        "><tr><td class=\"page\" align=\"center\" style=\"padding:8px;background-color:#ffffff\">"
        "\n" TABLE "style=\"max-width:600px;table-layout:fixed;text-align:left;"
        "word-break:break-word\">\n");
}

void letter_finish(Letter *letter) {
    g_string_append(letter->html, "</table>\n</td></tr></table>\n</body></html>\n");
}

static void add_row(Letter *letter, LetterLine line, LetterInk ink, const char *markup) {
    GString *html = letter->html;
    if (line == LINE_BANNER) {
        g_string_append_printf(html,
                               "<tr><td style=\"" FONT "padding:12px;color:#ffffff;"
                               "background-color:%s;",
                               inks[ink].strong);
    } else if (ink != INK_PLAIN) {
        g_string_append_printf(
            html,
            "<tr><td height=\"%d\"></td></tr>\n<tr><td class=\"%s\" style=\"" FONT
            "padding:10px 12px;%s;",
            lines[line].gap_px, inks[ink].class_name, inks[ink].css);
    } else {
        g_string_append_printf(html, "<tr><td class=\"%s\" style=\"" FONT "padding:%dpx 0 0;%s;",
                               line == LINE_ASIDE ? "faint" : "plain", lines[line].gap_px,
                               line == LINE_ASIDE ? FAINT : inks[ink].css);
    }
    g_string_append_printf(html, "%s\">%s</td></tr>\n", lines[line].css, markup);
}

static void add_text(Letter *letter, LetterLine line, const char *text) {
    g_autofree char *printable = printable_within(text, LINE_WIDTH);
    g_string_append_printf(letter->text, "%s%s\n", lines[line].text_lead, printable);
}

void letter_add(Letter *letter, LetterLine line, LetterInk ink, const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    g_autofree char *markup = escaped(text, LINE_WIDTH);
    add_text(letter, line, text);
    add_row(letter, line, ink, markup);
}

void letter_add_titled(Letter *letter, LetterLine line, const char *title, const char *name,
                       const char *rest) {
    g_autofree char *text = g_strconcat(title, *name ? " (" : "", name, *name ? ")" : "",
                                        *rest ? ": " : "", rest, NULL);
    g_autofree char *safe_title = escaped(title, LINE_WIDTH / 2);
    g_autofree char *safe_name = escaped(name, LINE_WIDTH / 2);
    g_autofree char *safe_rest = escaped(rest, LINE_WIDTH / 2);
    g_autofree char *markup =
        g_strdup_printf("%s <span class=\"faint\" style=\"" FAINT
                        ";font-size:12px;font-weight:normal\">%s</span>%s%s",
                        safe_title, safe_name, *rest ? "<br>" : "", safe_rest);
    add_text(letter, line, text);
    add_row(letter, line, INK_PLAIN, markup);
}

void letter_add_image(Letter *letter, const char *content_id, const char *description, int width) {
    g_autofree char *alt = escaped(description, LINE_WIDTH);
    g_autofree char *markup = g_strdup_printf("<img src=\"cid:%s\" alt=\"%s\" width=\"%d\" "
                                              "style=\"display:block;width:100%%;max-width:%dpx\">",
                                              content_id, alt, width, width);
    add_row(letter, LINE_CAPTION, INK_PLAIN, markup);
}

void letter_add_link(Letter *letter, const char *text, const char *url) {
    g_autofree char *markup = g_markup_printf_escaped(
        "<a class=\"link\" href=\"%s\" style=\"color:#0b62a8\">%s</a>", url, text);
    g_string_append_printf(letter->text, "\n%s: %s\n", text, url);
    add_row(letter, LINE_CLOSING, INK_PLAIN, markup);
}

static void add_cell(GString *html, const LetterCell *cell, gboolean is_header) {
    g_autofree char *text = escaped(cell->text, CELL_WIDTH);
    g_autofree char *detail = escaped(cell->detail ? cell->detail : "", CELL_WIDTH);
    const char *element = is_header ? "th" : "td";
    g_string_append_printf(html,
                           "<%s class=\"%s\" align=\"center\" style=\"" FONT
                           "padding:6px 2px;font-size:13px;%s\">%s",
                           element, inks[cell->ink].class_name, inks[cell->ink].css, text);
    if (*detail)
        g_string_append_printf(html, "<br><span style=\"font-size:12px\">%s</span>", detail);
    g_string_append_printf(html, "</%s>", element);
}

void letter_add_table(Letter *letter, const LetterCell *cells, guint rows, guint columns) {
    g_autofree const char **texts = g_new(const char *, (gsize)rows *columns);
    g_autoptr(GString) html = g_string_new(
        "<table width=\"100%\" cellpadding=\"0\" cellspacing=\"2\" style=\"table-layout:fixed\">");
    for (guint row = 0, i = 0; row < rows; row++) {
        g_string_append(html, "\n<tr>");
        for (guint column = 0; column < columns; column++, i++) {
            texts[i] = cells[i].text;
            add_cell(html, &cells[i], row == 0 || column == 0);
        }
        g_string_append(html, "</tr>");
    }
    add_row(letter, LINE_CAPTION, INK_PLAIN, g_string_append(html, "</table>")->str);
    append_table(g_string_append_c(letter->text, '\n'), texts, rows, columns, CELL_WIDTH);
}
