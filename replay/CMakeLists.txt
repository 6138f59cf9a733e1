add_library(jgfx_replay STATIC
    activity.c buffer_write.c capture.c capture_index.c capture_measures.c check.c client_arrays.c
    execute.c external.c host.c image_write.c names.c notices.c player.c pseudo.c restore_image.c
    whole_file.c)
target_link_libraries(jgfx_replay PUBLIC
    jgfx_core PkgConfig::EGL PkgConfig::JANSSON PkgConfig::ZSTD unistring m)

add_executable(jgfx cli/main.c)
target_link_libraries(jgfx PRIVATE jgfx_replay PkgConfig::PNG pthread)

# Each folder adds its sources to those two. First the player's parts, then what the features share.
foreach(folder portable rewind shader symbols trial query cli
        diff doctor export findings mesh pixel probe report rewrite state survey telemetry timing)
    add_subdirectory(${folder})
endforeach()
