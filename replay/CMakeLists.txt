add_library(jgfx_replay STATIC
    activity.c capture.c capture_index.c check.c client_arrays.c execute.c external.c host.c names.c notices.c player.c
    buffer_write.c image_write.c pseudo.c restore_image.c variant.c
    capture_measures.c symbols.c symbols_find.c
    query/compare.c query/describe_measures.c query/draw_results.c
    query/blocks.c query/calls.c query/check.c query/describe.c query/describe_call.c query/image.c query/info.c query/notices.c
    query/edits.c query/histogram.c query/place.c query/programs.c query/query.c query/resources.c query/state.c query/targets.c)
target_link_libraries(jgfx_replay PUBLIC
    jgfx_core PkgConfig::EGL PkgConfig::JANSSON PkgConfig::ZSTD unistring m)
if(JGFX_SYMBOLS)
    pkg_check_modules(LIBDW REQUIRED IMPORTED_TARGET libdw)
    target_sources(jgfx_replay PRIVATE symbols_libdw.c)
    target_link_libraries(jgfx_replay PUBLIC PkgConfig::LIBDW -l:libstdc++.so.6)
else()
    target_sources(jgfx_replay PRIVATE symbols_none.c)
endif()

add_executable(jgfx
    cli/buffer.c cli/calls.c cli/command.c cli/info.c cli/main.c cli/png.c cli/replay.c
    cli/progress.c cli/serve.c cli/state.c cli/texture.c)
target_link_libraries(jgfx PRIVATE jgfx_replay PkgConfig::PNG pthread)
add_subdirectory(cli/remote)
add_subdirectory(portable)
add_subdirectory(findings)
add_subdirectory(rewind)
add_subdirectory(shader)
add_subdirectory(state)
add_subdirectory(telemetry)
add_subdirectory(survey)
add_subdirectory(probe)
add_subdirectory(timing)
add_subdirectory(pixel)
add_subdirectory(mesh)
add_subdirectory(doctor)
add_subdirectory(rewrite)
add_subdirectory(diff)
add_subdirectory(export)
add_subdirectory(report)
