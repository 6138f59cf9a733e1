target_sources(jgfx_replay PRIVATE
    blend.c event_draw.c event_write.c fragments.c history.c marks.c overlay.c queries.c sieve.c
    subject.c values.c verdict.c)
target_sources(jgfx PRIVATE overlay_command.c pixel_command.c)
