target_sources(jgfx_replay PRIVATE
    image.c instrument.c query.c records.c scope.c single.c slots.c stop.c)
target_sources(jgfx PRIVATE command.c)
