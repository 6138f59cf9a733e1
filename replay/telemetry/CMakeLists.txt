target_sources(jgfx_replay PRIVATE series.c)
target_sources(jgfx PRIVATE command.c)
