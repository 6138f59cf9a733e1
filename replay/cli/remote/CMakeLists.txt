target_sources(jgfx PRIVATE run.c)
