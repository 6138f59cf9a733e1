target_sources(jgfx_replay PRIVATE
    find.c inventory.c listing.c objects.c passes.c queries.c search.c survey.c thumbnails.c tree.c)
target_sources(jgfx PRIVATE draws_command.c find_command.c resources_command.c)
