target_sources(jgfx_replay PRIVATE ../query/shader_edits.c)
target_sources(jgfx PRIVATE ../cli/edit_options.c)
