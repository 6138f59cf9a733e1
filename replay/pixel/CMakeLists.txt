target_sources(jgfx_replay PRIVATE
    blend.c event_draw.c event_write.c fragments.c history.c marks.c overlay.c programs.c queries.c
    reporting.c respell.c rules.c stand_ins.c subject.c survey.c trial.c values.c verdict.c)
target_sources(jgfx PRIVATE command_overlay.c command_pixel.c)
