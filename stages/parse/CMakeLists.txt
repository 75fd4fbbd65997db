sppipe_library(parse USES store PACKAGES libarchive zlib libzstd json-c liblz4 libcbor expat libtracecmd libtraceevent
               libelf libdw libxxhash)
# These two have no pkg-config file.
target_link_libraries(parse PRIVATE csv iberty)
