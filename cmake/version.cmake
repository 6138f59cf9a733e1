# Writes OUTPUT, a header with what --version prints. It runs in every build, and touches the file only
# when its text changes.
execute_process(COMMAND git --git-dir=${SOURCE}/.git rev-parse --short=12 HEAD
                OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT commit MATCHES "^[0-9a-f]+$")
    set(commit unknown)
endif()
file(STRINGS ${SOURCE}/core/format/container.h format REGEX "define CONTAINER_VERSION")
string(REGEX MATCH "[0-9]+" format "${format}")
file(WRITE ${OUTPUT}.new
     "#define JGFX_VERSION_TEXT \"${VERSION} (commit ${commit}, capture format ${format})\"\n")
configure_file(${OUTPUT}.new ${OUTPUT} COPYONLY)
