#include "replay/analysis/probe/slots.h"
#include "replay/query/describe.h"

/* Some thousands of members, which is about what a driver compiles in a few seconds. */
#define MAX_STEPS 4096

/* Writing and reading take the same steps. */
struct walk {
    struct bytes path;
    int depth;
    /* To write. */
    struct bytes *code;
    int steps;
    /* To read. */
    const union texel *slots, *end;
    const char *scope;
    json_t *answer;
};

static void cut_path(struct walk *walk, size_t size) {
    walk->path.size = size;
    text_append(&walk->path, "%s", "");
}

static bool has_values(struct type type) {
    return type.base >= TYPE_STRUCT;
}

static bool is_readable(const struct symbol *member) {
    return has_values(member->type) && !qualifier_find(&member->declaration, "writeonly");
}

static struct type element_of(struct type type) {
    type.dimensions--;
    type.length = 0;
    return type;
}

static void write_value(struct walk *walk, struct type type, bool needs_constant_index);

static void write_array(struct walk *walk, struct type type, bool needs_constant_index) {
    size_t size = walk->path.size;
    int depth = walk->depth;
    if (needs_constant_index) {
        text_append(walk->code, "jgfx_length(%d);\n", type.length);
        for (int i = 0; i < type.length && i < RECORD_MAX_ELEMENTS; i++) {
            text_append(&walk->path, "[%d]", i);
            write_value(walk, element_of(type), false);
            cut_path(walk, size);
        }
        return;
    }
    text_append(walk->code,
                "for (highp int jgfx_i%d = 0, jgfx_n%d = jgfx_length(%s.length()); "
                "jgfx_i%d < jgfx_n%d; jgfx_i%d++) {\n",
                depth, depth, text_of(&walk->path), depth, depth, depth);
    text_append(&walk->path, "[jgfx_i%d]", depth);
    write_value(walk, element_of(type), false);
    text_append(walk->code, "}\n");
}

static void write_value(struct walk *walk, struct type type, bool needs_constant_index) {
    size_t size = walk->path.size;
    if (++walk->steps > MAX_STEPS)
        return;
    walk->depth++;
    if (type.dimensions) {
        write_array(walk, type, needs_constant_index);
    } else if (type.structure) {
        for (const struct symbol *member = type.structure->children; member;
             member = member->next) {
            text_append(&walk->path, ".%s", member->name->text);
            if (is_readable(member))
                write_value(walk, member->type, false);
            cut_path(walk, size);
        }
    } else if (type.columns > 1) {
        for (int i = 0; i < type.columns; i++)
            text_append(walk->code, "jgfx_put(%s[%d]);\n", text_of(&walk->path), i);
    } else {
        text_append(walk->code, "jgfx_put(%s);\n", text_of(&walk->path));
    }
    walk->depth--;
    cut_path(walk, size);
}

bool slots_write(const struct bytes *variables, struct bytes *code) {
    struct walk walk = {.code = code};
    text_append(code, "if (jgfx_reach()) {\n");
    EACH_OF (const struct variable, variable, *variables) {
        cut_path(&walk, 0);
        text_append(&walk.path, "%s", variable->name);
        if (has_values(variable->type))
            write_value(&walk, variable->type, variable->needs_constant_index);
    }
    text_append(code, "}\n");
    bool is_whole = walk.steps <= MAX_STEPS && !walk.path.failed && !code->failed;
    bytes_finish(&walk.path);
    return is_whole;
}

static json_t *describe_path(const struct walk *walk) {
    char *name = strdup(text_of(&walk->path));
    if (name)
        repair_restore_name(name);
    json_t *text = describe_text(name);
    free(name);
    return text;
}

static void read_leaf(struct walk *walk, struct type type) {
    struct bytes name = {0};
    json_t *values = json_array();
    for (int column = 0; column < type.columns && walk->slots < walk->end; column++) {
        const union texel *slot = walk->slots++;
        for (int i = 0; i < type.rows; i++)
            json_array_append_new(values, type.base == TYPE_FLOAT  ? describe_float(slot->f[i])
                                          : type.base == TYPE_BOOL ? json_boolean(slot->u[i])
                                          : type.base == TYPE_INT  ? json_integer(slot->i[i])
                                                                   : json_integer(slot->u[i]));
    }
    if (type.columns > 1 && type.columns == type.rows)
        text_append(&name, "mat%d", type.rows);
    else
        type_spell(&name, type);
    json_array_append_new(json_object_get(walk->answer, "variables"),
                          json_pack("{s:o,s:s,s:s,s:o}", "name", describe_path(walk), "type",
                                    text_of(&name), "scope", walk->scope, "values", values));
    bytes_finish(&name);
}

static void read_value(struct walk *walk, struct type type) {
    size_t size = walk->path.size;
    if (walk->slots == walk->end)
        return;
    if (type.dimensions) {
        int length = walk->slots++->i[0];
        if (length > RECORD_MAX_ELEMENTS)
            json_array_append_new(
                json_object_get(walk->answer, "shortened"),
                json_pack("{s:o,s:i}", "name", describe_path(walk), "length", length));
        for (int i = 0; i < length && i < RECORD_MAX_ELEMENTS; i++) {
            text_append(&walk->path, "[%d]", i);
            read_value(walk, element_of(type));
            cut_path(walk, size);
        }
    } else if (type.structure) {
        for (const struct symbol *member = type.structure->children; member;
             member = member->next) {
            text_append(&walk->path, ".%s", member->name->text);
            if (is_readable(member))
                read_value(walk, member->type);
            cut_path(walk, size);
        }
    } else {
        read_leaf(walk, type);
    }
}

void slots_describe(const struct bytes *variables, const union texel *slots, size_t count,
                    json_t *answer) {
    struct walk walk = {.slots = slots, .end = slots + count, .answer = answer};
    EACH_OF (const struct variable, variable, *variables) {
        cut_path(&walk, 0);
        text_append(&walk.path, "%s", variable->name);
        walk.scope = variable->scope;
        if (has_values(variable->type))
            read_value(&walk, variable->type);
    }
    bytes_finish(&walk.path);
}
