target_sources(jgfx_replay PRIVATE
    blocks.c calls.c checkpoints.c contents.c copies.c journal.c objects.c pieces_context.c
    pieces_object.c rewind.c setters.c writes.c)
