sppipe_library(charts USES base PACKAGES pangocairo fontconfig libisal)
