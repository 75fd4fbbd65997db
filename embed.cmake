# Writes the C file OUTPUT, in which the Text embedded_NAME holds the bytes of the files INPUTS.
foreach(input ${INPUTS})
  file(READ ${input} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND bytes "${escaped}")
endforeach()
file(WRITE ${OUTPUT} "#include \"base/text.h\"
static const char bytes[] = \"${bytes}\";
const Text embedded_${NAME} = {bytes, sizeof bytes - 1};\n")
