target_sources(jgfx_replay PRIVATE
    buffer_table.c columns.c layout_blocks.c layout_draw.c layout_text.c mesh.c rows.c shape.c
    table.c)
target_sources(jgfx PRIVATE buffer_command.c mesh_command.c print_table.c)
