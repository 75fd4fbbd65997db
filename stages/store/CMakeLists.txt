sppipe_library(store USES base charts PACKAGES sqlite3 libxxhash)
