sppipe_library(report USES store PACKAGES xlsxwriter minizip expat libcurl gmime-3.0)

# The assembler reads the pages' scripts and styles into html/assets.c. Link-time optimisation
# would not see the symbols that it defines.
find_path(SPPIPE_DYGRAPHS dygraph.min.js PATHS /usr/share/javascript/dygraphs REQUIRED)
file(GLOB assets CONFIGURE_DEPENDS html/assets/*)
set_source_files_properties(html/assets.c PROPERTIES
  COMPILE_OPTIONS -fno-lto
  COMPILE_DEFINITIONS
    "ASSETS=\"${CMAKE_CURRENT_SOURCE_DIR}/html/assets/\";DYGRAPHS=\"${SPPIPE_DYGRAPHS}/\""
  OBJECT_DEPENDS "${assets};${SPPIPE_DYGRAPHS}/dygraph.min.js")
