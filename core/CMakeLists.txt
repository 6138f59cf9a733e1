find_program(JGFX_PYTHON python3 HINTS /usr/bin)
find_file(JGFX_GL_XML gl.xml PATHS /usr/share/khronos-api NO_CMAKE_FIND_ROOT_PATH)
find_file(JGFX_EGL_XML egl.xml NO_CMAKE_FIND_ROOT_PATH
          PATHS /usr/share/khronos-api /usr/lib/python3/dist-packages/glad/files)
if(NOT JGFX_GL_XML OR NOT JGFX_EGL_XML)
    message(FATAL_ERROR "Install khronos-api and python3-glad, or set JGFX_GL_XML and JGFX_EGL_XML.")
endif()

set(JGFX_GENERATED ${PROJECT_BINARY_DIR}/generated CACHE INTERNAL "")
set(generated call_ids.h call_table.c emit.h entries.inc enum_groups.c enum_groups.h exports.map
              gl_functions.h wrappers.c)
list(TRANSFORM generated PREPEND ${JGFX_GENERATED}/)
add_custom_command(
    OUTPUT ${generated}
    COMMAND ${JGFX_PYTHON} -B api/generate.py ${JGFX_GL_XML} ${JGFX_EGL_XML} api/rules.txt
            ${JGFX_GENERATED}
    DEPENDS api/generate.py api/registry.py api/rules.py api/rules.txt
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Generating the call tables"
    VERBATIM)
add_custom_target(jgfx_generated DEPENDS ${generated})

add_library(jgfx_core STATIC
    bindings.c block_member.c buffer.c bytes.c call.c call_size.c container.c draw_input.c
    draw_result.c enum_names.c frame_list.c gl.c hash.c image.c image_read.c image_sample.c map.c
    message.c notice.c own_program.c picture.c pixel_codec.c pixel_format.c program_interface.c
    record.c state_table.c text.c texture_target.c uses.c vertex_input.c writer.c
    ${JGFX_GENERATED}/call_table.c ${JGFX_GENERATED}/enum_groups.c)
add_dependencies(jgfx_core jgfx_generated)
target_include_directories(jgfx_core PUBLIC ${PROJECT_SOURCE_DIR} ${JGFX_GENERATED})
target_compile_definitions(jgfx_core PUBLIC _GNU_SOURCE EGL_NO_X11
                           JGFX_VERSION="${PROJECT_VERSION}")
set_target_properties(jgfx_core PROPERTIES C_VISIBILITY_PRESET hidden)

add_subdirectory(remote)
