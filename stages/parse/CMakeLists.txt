# Two libraries are optional. Without one, a file that says so replaces those that use it.
set(packages libarchive zlib libzstd json-c liblz4 libcbor expat libxxhash)

pkg_check_modules(tracecmd QUIET libtracecmd libtraceevent)
if(tracecmd_FOUND)
  list(APPEND packages libtracecmd libtraceevent)
  list(APPEND left_out ftrace/without_libtracecmd.c)
else()
  message(WARNING "No libtracecmd: trace-cmd's trace.dat will not be read")
  list(APPEND left_out ftrace/trace_dat_child.c)
endif()

pkg_check_modules(elfutils QUIET libelf libdw)
if(elfutils_FOUND)
  list(APPEND packages libelf libdw)
  list(APPEND left_out symbols/without_libdw.c)
else()
  message(WARNING "No libdw: the libraries of `symbols:` will not be read")
  list(APPEND left_out symbols/elf_head.c symbols/elf_functions.c symbols/dwarf_functions.c)
endif()

sppipe_library(parse USES store PACKAGES ${packages} EXCEPT ${left_out})
# These two have no pkg-config file.
target_link_libraries(parse PRIVATE csv iberty)
# Debian 13's expat deprecates calls for which Debian 12's has no replacement.
set_source_files_properties(xctrace/reader.c PROPERTIES COMPILE_OPTIONS -Wno-deprecated-declarations)
