# system/ has a file for each system.
file(GLOB others RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} system/*.c)
string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
list(REMOVE_ITEM others system/${system}.c)
sppipe_library(base PACKAGES libxxhash gmodule-no-export-2.0 EXCEPT ${others})
# Only here, so that a call to one of GNU's extensions does not compile elsewhere.
target_compile_definitions(base PRIVATE _GNU_SOURCE)
