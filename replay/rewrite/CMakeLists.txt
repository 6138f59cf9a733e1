target_sources(jgfx_replay PRIVATE
    facts.c graph.c model.c model_bindings.c model_buffers.c model_draws.c model_images.c
    model_programs.c model_session.c model_state.c redact.c redaction_list.c rewrite.c secrets.c
    slice.c)
target_sources(jgfx PRIVATE
    observe.c outputs.c product.c reduce.c reduce_command.c trials.c trim.c trim_command.c)
