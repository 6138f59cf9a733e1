target_sources(jgfx_replay PRIVATE
    colors.c completeness.c depth_stencil.c empty.c errors.c framebuffers.c masks.c output.c
    pipeline.c positions.c programs.c report.c samplers.c setters.c stalls.c undefined.c uniforms.c
    vertex_range.c vertices.c walk.c ../query/findings.c)
target_sources(jgfx PRIVATE ../cli/findings.c)
