/* A compiler cache cannot see the embedded files change, hence ccache:disable. */
#include "stages/report/html/assets.h"

#define FILE_AT(path) ".incbin \"" path "\"\n"
#define OWN(name) FILE_AT(ASSETS name)
#define EMBED(symbol, files)                                                                       \
    __asm__(".pushsection .rodata\n.global " #symbol "\n" #symbol ":\n" files                      \
            ".byte 0\n.popsection")

EMBED(asset_style,
      OWN("page.css") OWN("charts.css") OWN("table.css") OWN("ir.css") OWN("findings.css"));
EMBED(asset_dygraphs, FILE_AT(DYGRAPHS "dygraph.min.js"));
EMBED(asset_views,
      OWN("common.js") OWN("table.js") OWN("look.js") OWN("series.js") OWN("gestures.js")
          OWN("shades.js") OWN("plot.js") OWN("plot_lines.js") OWN("plot_heat_map.js")
              OWN("bars.js") OWN("flame_frames.js") OWN("flame.js") OWN("timeline.js")
                  OWN("who_ran.js") OWN("findings.js") OWN("page.js"));
EMBED(asset_ir_viewer,
      OWN("ir_graph.js") OWN("ir_layout.js") OWN("ir_canvas.js") OWN("ir_viewer.js"));
