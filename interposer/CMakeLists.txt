set_source_files_properties(${JGFX_GENERATED}/wrappers.c PROPERTIES GENERATED ON)
set_source_files_properties(entry.S PROPERTIES OBJECT_DEPENDS ${JGFX_GENERATED}/entries.inc)
set_source_files_properties(${JGFX_GENERATED}/entries.inc PROPERTIES GENERATED ON)

add_library(jgfx-interposer MODULE
    channel.c dispatch.c entry.S flight.c loader.c program_snapshot.c query_excess.c quiet.c record_memory.c recorder.c
    session.c stream.c
    track_attachments.c track_feedback.c track_objects.c track_programs.c tracker.c unknown_entry.S unsupported.c
    measure/call_times.c measure/clock.c measure/draw_results.c measure/draw_timer.c
    measure/measure.c measure/stacks.c measure/unwind.c
    save/buffer.c save/context.c save/decoded.c save/deferred.c save/framebuffer.c save/image.c save/objects.c save/orphan_buffer.c
    save/program.c save/texture.c save/vertex_array.c save/window.c
    outside/cuda.c outside/external.c outside/reread.c outside/sources.c
    ${JGFX_GENERATED}/wrappers.c)
target_link_libraries(jgfx-interposer PRIVATE jgfx_core ${CMAKE_DL_LIBS} pthread)
# --stacks walks out through the library's own frames, by either means.
target_compile_options(jgfx-interposer PRIVATE -funwind-tables -fno-omit-frame-pointer)
target_link_options(jgfx-interposer PRIVATE
    LINKER:--version-script=${JGFX_GENERATED}/exports.map LINKER:-Bsymbolic LINKER:--as-needed)
set_target_properties(jgfx-interposer PROPERTIES
    C_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/jgfx)

add_subdirectory(capture)
