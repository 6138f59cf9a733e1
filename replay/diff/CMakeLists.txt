target_sources(jgfx_replay PRIVATE
    align.c content_compare.c content_read.c contents.c fingerprint.c frames.c pair.c pairing.c query.c search.c
    settings.c shader_lines.c sides.c targets.c times.c words.c)
target_sources(jgfx PRIVATE command.c)
