find_program(JGFX_PYTHON python3 HINTS /usr/bin)
find_file(JGFX_GL_XML gl.xml PATHS /usr/share/khronos-api NO_CMAKE_FIND_ROOT_PATH)
find_file(JGFX_EGL_XML egl.xml NO_CMAKE_FIND_ROOT_PATH
          PATHS /usr/share/khronos-api /usr/lib/python3/dist-packages/glad/files)
find_file(JGFX_GLX_XML glx.xml NO_CMAKE_FIND_ROOT_PATH
          PATHS /usr/share/khronos-api /usr/lib/python3/dist-packages/glad/files)
if(NOT JGFX_GL_XML OR NOT JGFX_EGL_XML OR NOT JGFX_GLX_XML)
    message(FATAL_ERROR
        "Install khronos-api and python3-glad, or set JGFX_GL_XML, JGFX_EGL_XML and JGFX_GLX_XML.")
endif()

set(JGFX_GENERATED ${PROJECT_BINARY_DIR}/generated CACHE INTERNAL "")
set(generated call_ids.h call_table.c effect_table.c emit.h entries.inc enum_groups.c enum_groups.h
              gl_enums.h gl_functions.h glx_api.h named_table.c wrappers.c)
file(GLOB rules CONFIGURE_DEPENDS api/rules/*.txt)
file(GLOB state_tables CONFIGURE_DEPENDS gl/state_table*.c)
list(TRANSFORM generated PREPEND ${JGFX_GENERATED}/)
add_custom_command(
    OUTPUT ${generated}
    COMMAND ${JGFX_PYTHON} -B api/generate.py ${JGFX_GL_XML} ${JGFX_EGL_XML} ${JGFX_GLX_XML}
            api/rules ${JGFX_GENERATED} ${state_tables}
    DEPENDS api/effects.py api/generate.py api/named_calls.py api/registry.py api/rules.py
            ${rules} ${state_tables}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Generating the call tables"
    VERBATIM)
add_custom_command(
    OUTPUT ${JGFX_GENERATED}/providers.inc
    COMMAND ${CMAKE_COMMAND} -E make_directory ${JGFX_GENERATED}
    COMMAND ${JGFX_PYTHON} -B api/providers.py ${JGFX_GL_XML} ${JGFX_GENERATED}/providers.inc
    DEPENDS api/providers.py api/registry.py
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    VERBATIM)
add_custom_target(jgfx_generated DEPENDS ${generated} ${JGFX_GENERATED}/providers.inc)

add_library(jgfx_headers INTERFACE)
target_include_directories(jgfx_headers INTERFACE
    ${PROJECT_SOURCE_DIR} ${JGFX_GENERATED} ${PROJECT_BINARY_DIR}/version)
target_compile_definitions(jgfx_headers INTERFACE
    _GNU_SOURCE EGL_NO_X11 JGFX_VERSION="${PROJECT_VERSION}")

# The preloaded library takes from this too, and exports none of it.
set(CMAKE_C_VISIBILITY_PRESET hidden)
add_library(jgfx_core STATIC ${JGFX_GENERATED}/call_table.c ${JGFX_GENERATED}/effect_table.c
                             ${JGFX_GENERATED}/enum_groups.c ${JGFX_GENERATED}/named_table.c)
add_folders(jgfx_core MATCHING "^core/[a-z]+$" USING PkgConfig::ZSTD PkgConfig::JANSSON)
target_link_libraries(jgfx_core PUBLIC jgfx_headers)

add_executable(jgfx-agent)
add_folders(jgfx-agent MATCHING "^core/remote/agent$")
target_link_libraries(jgfx-agent PRIVATE jgfx_core PkgConfig::ZSTD)
set_target_properties(jgfx-agent PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/jgfx)
