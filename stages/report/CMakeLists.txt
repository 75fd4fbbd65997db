sppipe_library(report USES store PACKAGES xlsxwriter minizip expat libcurl gmime-3.0)

find_path(SPPIPE_DYGRAPHS dygraph.min.js PATHS /usr/share/javascript/dygraphs REQUIRED)
sppipe_embed(report dygraphs ${SPPIPE_DYGRAPHS}/dygraph.min.js)

# The constants of html/assets.h.
function(embed_assets name)
  list(TRANSFORM ARGN PREPEND html/assets/)
  sppipe_embed(report ${name} ${ARGN})
endfunction()
embed_assets(style page.css charts.css table.css ir.css findings.css)
embed_assets(views common.js table.js look.js series.js gestures.js shades.js plot.js plot_lines.js
             plot_heat_map.js bars.js flame_frames.js flame.js timeline.js who_ran.js findings.js
             page.js)
embed_assets(ir_viewer ir_graph.js ir_layout.js ir_canvas.js ir_viewer.js)
