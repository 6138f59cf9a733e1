/* Statements into functions, and functions into files. */
#include "core/base/hash.h"
#include "replay/output/export/export.h"
#include <errno.h>
#include <stdarg.h>

/* A compiler's time and memory grow faster than a function does, and make -j needs many files. */
#define MAX_STATEMENTS 400
#define MAX_FILE_SIZE (1 << 20)

static void write_text(FILE *file, const struct bytes *text) {
    if (text->failed)
        whole_folder_fail(ENOMEM);
    whole_folder_write(file, text->data, text->size);
}

void outline_write_file(const char *name, struct bytes *text) {
    FILE *file = whole_folder_open(name);
    write_text(file, text);
    whole_folder_close(file);
    bytes_finish(text);
}

static void write_function(struct export *export, const struct bytes *name,
                           const struct bytes *comment, const struct bytes *body) {
    struct bytes text = {0};
    if (!export->file_count || export->code_size > MAX_FILE_SIZE) {
        char file[32] = "calls.c";
        if (++export->file_count > 1)
            snprintf(file, sizeof file, "calls_%d.c", export->file_count);
        whole_folder_close(export->code);
        export->code = whole_folder_open(file);
        export->code_size = 0;
        c_put(&text, "#include \"objects.h\"\n");
    }
    if (comment->size)
        text_append(&text, "\n/* %.*s */", (int)comment->size, comment->data);
    text_append(&text, "\nvoid %.*s(void) {\n", (int)name->size, name->data);
    bytes_append(&text, body->data, body->size);
    c_put(&text, "}\n");
    text.failed |= name->failed || body->failed;
    write_text(export->code, &text);
    text_append(&export->prototypes, "void %.*s(void);\n", (int)name->size, name->data);
    export->code_size += text.size;
    bytes_finish(&text);
}

/* A display list gives the same thousands of vertices each time, so equal parts are written once.
 */
static void move_into_part(struct export *export, struct function *function) {
    struct bytes *names = &export->part_names;
    uint64_t hash = hash_bytes(function->body.data, function->body.size, 0),
             place = map_get(&export->parts, hash);
    if (!place) {
        struct bytes name = {0};
        text_append(&name, "%.*s_part", (int)function->name.size, function->name.data);
        variables_make_unique(export, &name);
        write_function(export, &name, &(struct bytes){0}, &function->body);
        place = names->size + 1;
        bytes_append(names, name.data, name.size);
        bytes_append(names, "", 1);
        if (names->failed || !map_put(&export->parts, hash, place))
            whole_folder_fail(ENOMEM);
        bytes_finish(&name);
    }
    text_append(&function->parts, "    %s();\n",
                names->failed ? "" : (const char *)names->data + place - 1);
    function->body.size = 0;
    function->statements = 0;
}

static void add_statement(struct export *export, const struct bytes *statement) {
    struct function *function = &export->functions[export->depth - 1];
    if (function->statements == MAX_STATEMENTS)
        move_into_part(export, function);
    c_put(&function->body, "    ");
    bytes_append(&function->body, statement->data, statement->size);
    c_put(&function->body, "\n");
    function->body.failed |= statement->failed;
    function->statements++;
}

void outline_add_line(struct export *export) {
    add_statement(export, &export->line);
    export->line.size = 0;
}

void outline_add(struct export *export, const char *format, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    add_statement(export, &(struct bytes){.data = (uint8_t *)text, .size = strlen(text)});
}

void outline_open(struct export *export, enum function_kind kind, struct bytes name,
                  const char *comment) {
    struct function *function = &export->functions[export->depth++];
    *function = (struct function){kind, .name = name};
    /* Frames have numbers of their own, by which main calls them. */
    if (kind != FUNCTION_FRAME)
        variables_make_unique(export, &function->name);
    c_comment_text(&function->comment, comment ? comment : "");
}

static void close_innermost(struct export *export) {
    struct function *function = &export->functions[--export->depth];
    if (function->parts.size)
        move_into_part(export, function);
    if (function->parts.size || function->statements) {
        write_function(export, &function->name, &function->comment,
                       function->parts.size ? &function->parts : &function->body);
        if (export->depth)
            outline_add(export, "%.*s();", (int)function->name.size, function->name.data);
    }
    bytes_finish(&function->name);
    bytes_finish(&function->comment);
    bytes_finish(&function->body);
    bytes_finish(&function->parts);
}

void outline_close(struct export *export, enum function_kind kind) {
    while (export->depth && export->functions[export->depth - 1].kind >= kind) {
        if (export->functions[export->depth - 1].kind == FUNCTION_OBJECT)
            outline_add(export, "end_restoring();");
        close_innermost(export);
    }
}

void outline_enter_state(struct export *export) {
    struct bytes name = {0};
    if (export->functions[export->depth - 1].kind >= FUNCTION_STATE)
        return;
    c_put(&name, "restore_state");
    outline_open(export, FUNCTION_STATE, name, NULL);
}

/* The function of a group lies at the index of its depth, after the frame's. */
void outline_enter_group(struct export *export, uint32_t group) {
    const struct debug_group *groups = ARRAY_OF(struct debug_group, export->capture->groups);
    while (groups[group].depth > MAX_GROUP_FUNCTIONS)
        group = groups[group].parent;
    int depth = (int)groups[group].depth;
    outline_close(export, FUNCTION_STATE);
    if (depth < export->depth && export->functions[depth].group == group) {
        while (export->depth > depth + 1)
            close_innermost(export);
        return;
    }
    outline_enter_group(export, groups[group].parent);
    struct bytes name = {0};
    text_append(&name, "frame_%u_in", export->frame->number);
    c_words(&name, groups[group].name);
    outline_open(export, FUNCTION_GROUP, name, groups[group].name);
    export->functions[depth].group = group;
}
