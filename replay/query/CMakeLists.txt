target_sources(jgfx_replay PRIVATE
    blocks.c calls.c check.c compare.c describe.c describe_call.c describe_measures.c draw_results.c
    edits.c histogram.c image.c info.c notices.c place.c programs.c query.c resources.c
    shader_edits.c stacks.c targets.c)
