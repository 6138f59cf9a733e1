add_custom_command(
    OUTPUT ${JGFX_GENERATED}/providers.inc
    COMMAND ${CMAKE_COMMAND} -E make_directory ${JGFX_GENERATED}
    COMMAND ${JGFX_PYTHON} -B providers.py ${JGFX_GL_XML} ${JGFX_GENERATED}/providers.inc
    DEPENDS providers.py
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    VERBATIM)
add_custom_target(jgfx_providers DEPENDS ${JGFX_GENERATED}/providers.inc)
add_dependencies(jgfx_replay jgfx_providers)
target_sources(jgfx_replay PRIVATE
    affected.c compressed.c damage.c functions.c implicit_pass.c implicit_samples.c layouts.c
    offsets.c portable.c samples.c staging.c)
