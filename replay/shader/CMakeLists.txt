target_sources(jgfx_replay PRIVATE
    builtins.c condition.c edits.c fix.c link.c macros.c parse_call.c parse_declaration.c
    parse_expression.c parse_statement.c preprocess.c relink.c repair.c resource_names.c source.c
    tokens.c types.c
    fix_external.c)
