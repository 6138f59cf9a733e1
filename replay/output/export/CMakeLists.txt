set(support contents.c contexts.c desktop.c programs.c run.c)
# jgfx's own files that the support code uses. They may include only each other, libc, EGL and GLES.
set(shared
    core/base/text core/gl/imaging
    core/base/bytes core/gl/bindings core/gl/buffer core/api/gl core/gl/image core/gl/image_sample
    core/gl/own_program core/gl/picture core/api/pixel_codec core/gl/pixel_format
    core/gl/attachment core/gl/quirks core/gl/image_get core/gl/image_part core/gl/image_override
    core/gl/window_buffer core/gl/subroutines core/gl/tight_pixels
    core/gl/accumulation core/gl/draw_id core/gl/fixed_arrays
    core/api/texture_target replay/player/buffer_write replay/player/host replay/player/image_write
    replay/player/accumulator replay/player/es1_arrays replay/player/host_profile
    replay/player/render_mode replay/player/slots)
set(generated_headers call_ids.h gl_enums.h gl_functions.h)

set(embedded)
set(embedded_paths)
macro(embed name path)
    list(APPEND embedded ${name} ${path})
    list(APPEND embedded_paths ${path})
endmacro()
embed(Makefile ${CMAKE_CURRENT_SOURCE_DIR}/support/Makefile)
foreach(file ${generated_headers})
    embed(support/${file} ${JGFX_GENERATED}/${file})
    # It is generated in another folder, so its sources stand for it.
    list(REMOVE_ITEM embedded_paths ${JGFX_GENERATED}/${file})
endforeach()
foreach(file core/api/call.h core/api/enum_names.h core/api/gl_kind.c core/gl/borrowed_unit.h
             core/gl/fixed_array_row.h core/gl/image_copy.c core/gl/image_read.c
             core/gl/vertex_input.h)
    embed(support/${file} ${PROJECT_SOURCE_DIR}/${file})
endforeach()
embed(support/core/gl/state_table.h ${CMAKE_CURRENT_SOURCE_DIR}/support/state_table.h)
foreach(file ${support} checksum.h private.h support.h)
    embed(support/${file} ${CMAKE_CURRENT_SOURCE_DIR}/support/${file})
endforeach()
foreach(module ${shared})
    embed(support/${module}.c ${PROJECT_SOURCE_DIR}/${module}.c)
    embed(support/${module}.h ${PROJECT_SOURCE_DIR}/${module}.h)
endforeach()
add_custom_command(
    OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/embedded.c
    COMMAND ${JGFX_PYTHON} -B embed.py ${CMAKE_CURRENT_BINARY_DIR}/embedded.c ${embedded}
    DEPENDS embed.py ${embedded_paths} jgfx_generated ${PROJECT_SOURCE_DIR}/core/api/generate.py
            ${JGFX_GL_XML}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Embedding the support code of exported programs"
    VERBATIM)
add_library(jgfx_embedded STATIC ${CMAKE_CURRENT_BINARY_DIR}/embedded.c)
target_include_directories(jgfx_embedded PRIVATE ${PROJECT_SOURCE_DIR})

# Never linked: it is built so that a mistake shows here, and not in a user's export.
list(TRANSFORM support PREPEND support/)
add_library(jgfx_export_support OBJECT ${support})
target_link_libraries(jgfx_export_support PRIVATE jgfx_core PkgConfig::EGL)

target_link_libraries(jgfx_replay PUBLIC jgfx_embedded)
