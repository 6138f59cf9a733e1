set_source_files_properties(${JGFX_GENERATED}/wrappers.c ${JGFX_GENERATED}/entries.inc
    PROPERTIES GENERATED ON)
set_source_files_properties(entry/entry.S PROPERTIES OBJECT_DEPENDS ${JGFX_GENERATED}/entries.inc)
add_custom_command(
    OUTPUT ${JGFX_GENERATED}/extensions.inc
    COMMAND ${JGFX_PYTHON} -B extensions.py ${JGFX_GL_XML} ${JGFX_GENERATED}/extensions.inc
    DEPENDS ../core/api/extensions.py ../core/api/registry.py
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/core/api
    VERBATIM)
set_source_files_properties(record/hiding.c PROPERTIES OBJECT_DEPENDS ${JGFX_GENERATED}/extensions.inc)
# These run after a vfork and never return, which would leave ASan's marks on the parent's stack.
set_source_files_properties(common/launch.c entry/exec.c
    PROPERTIES COMPILE_OPTIONS -fno-sanitize=address)
set(CMAKE_C_VISIBILITY_PRESET hidden)

# --stacks walks out through the library's own frames, by either means.
add_library(jgfx_walkable INTERFACE)
target_compile_options(jgfx_walkable INTERFACE -funwind-tables -fno-omit-frame-pointer)

add_library(jgfx-interposer MODULE ${JGFX_GENERATED}/wrappers.c)
add_folders(jgfx-interposer MATCHING "^interposer/" EXCEPT "/interposer/(capture|injection)/"
            USING jgfx_walkable)
target_link_libraries(jgfx-interposer PRIVATE jgfx_core jgfx_walkable ${CMAKE_DL_LIBS} pthread)
target_link_options(jgfx-interposer PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
    LINKER:-Bsymbolic LINKER:--as-needed)
set_target_properties(jgfx-interposer PROPERTIES
    LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/jgfx)

add_library(jgfx-injection MODULE)
add_folders(jgfx-injection MATCHING "^interposer/injection$")
target_link_libraries(jgfx-injection PRIVATE jgfx_core ${CMAKE_DL_LIBS} pthread)
# CUPTI keeps its callbacks, whoever closes the library.
target_link_options(jgfx-injection PRIVATE LINKER:--as-needed LINKER:-z,nodelete)
set_target_properties(jgfx-injection PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/jgfx)

add_library(jgfx_capture_parts STATIC common/channel.c common/launch.c)
add_folders(jgfx_capture_parts MATCHING "^interposer/capture" EXCEPT "/main\\.c$"
            USING PkgConfig::ZSTD)
target_link_libraries(jgfx_capture_parts PUBLIC jgfx_core PkgConfig::ZSTD ${CMAKE_DL_LIBS} pthread)

add_executable(jgfx-capture capture/run/main.c)
target_link_libraries(jgfx-capture PRIVATE jgfx_capture_parts)
add_dependencies(jgfx-capture jgfx-interposer jgfx-injection jgfx-agent)
