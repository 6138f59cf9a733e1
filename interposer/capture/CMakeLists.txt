add_library(jgfx_capture_parts STATIC
    child.c explain.c intake.c options.c output.c recording.c segments.c trigger.c
    trigger_options.c
    ../channel.c
    console/helper.c console/input.c console/output.c console/terminal.c
    device/board.c device/nvml.c device/sampler.c device/sensors.c device/system.c device/threads.c)
target_link_libraries(jgfx_capture_parts PUBLIC jgfx_core PkgConfig::ZSTD ${CMAKE_DL_LIBS} pthread)
add_subdirectory(remote)

add_executable(jgfx-capture main.c)
target_link_libraries(jgfx-capture PRIVATE jgfx_capture_parts)
add_dependencies(jgfx-capture jgfx-interposer)
