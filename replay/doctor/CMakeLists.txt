target_sources(jgfx PRIVATE doctor.c trial.c)
