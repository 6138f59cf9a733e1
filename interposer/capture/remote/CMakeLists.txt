target_sources(jgfx_capture_parts PRIVATE arrival.c capture.c saved.c)
target_link_libraries(jgfx_capture_parts PUBLIC jgfx_remote)
add_dependencies(jgfx_capture_parts jgfx-agent)
