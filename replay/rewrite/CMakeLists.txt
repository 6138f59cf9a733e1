target_sources(jgfx_replay PRIVATE
    facts.c graph.c model.c model_bindings.c model_buffers.c model_draws.c model_images.c
    model_programs.c model_session.c model_state.c redact.c redaction_list.c rewrite.c secrets.c
    slice.c)
