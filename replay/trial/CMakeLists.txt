target_sources(jgfx_replay PRIVATE
    feedback.c programs.c reporting.c respell.c rules.c stand_ins.c trial.c variant.c)
