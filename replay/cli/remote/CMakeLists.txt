target_sources(jgfx PRIVATE run.c)
target_link_libraries(jgfx PRIVATE jgfx_remote)
add_dependencies(jgfx jgfx-agent)
