target_sources(jgfx_replay PRIVATE
    buffer_table.c columns.c draw_input.c feedback.c layout_blocks.c layout_draw.c layout_text.c
    mesh.c rows.c shape.c table.c)
target_sources(jgfx PRIVATE ../cli/mesh.c ../cli/table.c)
