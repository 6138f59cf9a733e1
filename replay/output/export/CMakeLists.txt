set(support contents.c contexts.c programs.c run.c)
# jgfx's own files that the support code uses. They may include only each other, libc, EGL and GLES.
set(shared
    core/base/bytes core/gl/bindings core/gl/buffer core/api/gl core/gl/image core/gl/image_sample
    core/gl/own_program core/gl/picture core/api/pixel_codec core/gl/pixel_format
    core/gl/attachment core/gl/quirks core/gl/image_get core/gl/image_override
    core/gl/window_buffer core/gl/subroutines
    core/api/texture_target replay/player/buffer_write replay/player/host replay/player/image_write)

set(embedded)
set(embedded_paths)
macro(embed name path)
    list(APPEND embedded ${name} ${path})
    list(APPEND embedded_paths ${path})
endmacro()
embed(Makefile ${CMAKE_CURRENT_SOURCE_DIR}/support/Makefile)
embed(support/gl_functions.h ${JGFX_GENERATED}/gl_functions.h)
embed(support/gl_enums.h ${JGFX_GENERATED}/gl_enums.h)
embed(support/core/api/gl_kind.c ${PROJECT_SOURCE_DIR}/core/api/gl_kind.c)
embed(support/core/gl/image_copy.c ${PROJECT_SOURCE_DIR}/core/gl/image_copy.c)
embed(support/core/gl/image_read.c ${PROJECT_SOURCE_DIR}/core/gl/image_read.c)
embed(support/core/gl/state_table.h ${CMAKE_CURRENT_SOURCE_DIR}/support/state_table.h)
foreach(file ${support} checksum.h private.h support.h)
    embed(support/${file} ${CMAKE_CURRENT_SOURCE_DIR}/support/${file})
endforeach()
foreach(module ${shared})
    embed(support/${module}.c ${PROJECT_SOURCE_DIR}/${module}.c)
    embed(support/${module}.h ${PROJECT_SOURCE_DIR}/${module}.h)
endforeach()
# They are generated in another folder, so their sources stand for them.
list(REMOVE_ITEM embedded_paths ${JGFX_GENERATED}/gl_functions.h ${JGFX_GENERATED}/gl_enums.h)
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
