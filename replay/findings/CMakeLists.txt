target_sources(jgfx_replay PRIVATE
    colors.c completeness.c depth_stencil.c empty.c errors.c framebuffers.c masks.c output.c
    phrase.c pipeline.c positions.c programs.c query.c report.c samplers.c setters.c stalls.c
    undefined.c uniforms.c vertex_range.c vertices.c walk.c)
target_sources(jgfx PRIVATE command.c)
