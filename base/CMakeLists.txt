sppipe_library(base PACKAGES libxxhash)
