add_library(jgfx_capture_parts STATIC
    child.c explain.c frame_list.c options.c output.c writer.c ../channel.c)
target_link_libraries(jgfx_capture_parts PUBLIC jgfx_core PkgConfig::ZSTD)
add_subdirectory(remote)

add_executable(jgfx-capture main.c)
target_link_libraries(jgfx-capture PRIVATE jgfx_capture_parts)
add_dependencies(jgfx-capture jgfx-interposer)
