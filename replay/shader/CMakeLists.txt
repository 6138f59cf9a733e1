target_sources(jgfx_replay PRIVATE
    builtins.c condition.c declarations.c edits.c fix.c initial_values.c link.c macros.c parse_call.c
    parse_declaration.c parse_expression.c parse_statement.c preprocess.c relink.c repair.c
    replacements.c resource_names.c source.c tokens.c types.c
    fix_directives.c fix_expressions.c fix_external.c fix_initializers.c fix_interface.c
    fix_legacy.c fix_names.c fix_qualifiers.c fix_version.c)
