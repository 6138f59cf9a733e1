target_sources(jgfx_replay PRIVATE
    experiment.c measure.c pixel_counts.c profile.c queries.c spans.c stopwatch.c table.c timeline.c
    tiny_textures.c verdict.c)
target_sources(jgfx PRIVATE experiment_command.c profile_command.c trace_command.c)
