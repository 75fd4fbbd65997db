sppipe_library(base PACKAGES libxxhash gmodule-no-export-2.0)
