target_sources(jgfx_replay PRIVATE
    annotate.c changes.c describe.c origin_rows.c origins.c query.c uniform_values.c)
target_sources(jgfx PRIVATE command.c)
