target_sources(jgfx PRIVATE junit.c suite.c trial.c)
