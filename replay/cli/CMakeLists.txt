target_sources(jgfx PRIVATE
    calls.c command.c edit_options.c info.c options.c png.c progress.c replay.c serve.c shader.c
    show.c texture.c)
add_subdirectory(remote)
add_subdirectory(suite)
