#include "replay/analysis/probe/slots.h"
#include "replay/query/describe.h"
#include <math.h>

/* Writing and reading take the same steps. */
struct walk {
    struct bytes path;
    int depth, most_elements;
    /* To write. */
    struct bytes *code;
    int budget;
    /* To read. */
    struct slot_reader *reader;
    json_t *list;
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
    type.is_sized_by_use = false;
    return type;
}

static void write_value(struct walk *walk, struct type type, bool needs_constant_index);

static void write_array(struct walk *walk, struct type type, bool needs_constant_index) {
    size_t size = walk->path.size;
    int depth = walk->depth;
    if (needs_constant_index || type.is_sized_by_use) {
        text_append(walk->code, "jgfx_length(%d, 0);\n", type.length);
        for (int i = 0; i < type.length && i < walk->most_elements; i++) {
            text_append(&walk->path, "[%d]", i);
            write_value(walk, element_of(type), false);
            cut_path(walk, size);
        }
        return;
    }
    text_append(walk->code,
                "for (highp int jgfx_i%d = 0, jgfx_n%d = jgfx_length(%s.length(), %d); "
                "jgfx_i%d < jgfx_n%d; jgfx_i%d++) {\n",
                depth, depth, text_of(&walk->path), walk->most_elements, depth, depth, depth);
    text_append(&walk->path, "[jgfx_i%d]", depth);
    write_value(walk, element_of(type), false);
    text_append(walk->code, "}\n");
}

static void write_value(struct walk *walk, struct type type, bool needs_constant_index) {
    size_t size = walk->path.size;
    if ((walk->budget -= type.columns > 1 ? type.columns : 1) < 0)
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

bool slots_write(const struct variable *variable, int most_elements, int *budget,
                 struct bytes *code) {
    struct walk walk = {.most_elements = most_elements, .code = code, .budget = *budget};
    text_append(&walk.path, "%s", variable->name);
    if (has_values(variable->type))
        write_value(&walk, variable->type, variable->needs_constant_index);
    *budget = walk.budget;
    bool is_whole = walk.budget >= 0 && !walk.path.failed && !code->failed;
    bytes_finish(&walk.path);
    return is_whole;
}

json_t *slots_describe_name(const char *name) {
    char *restored = strdup(name);
    if (restored)
        repair_restore_name(restored);
    json_t *text = describe_text(restored);
    free(restored);
    return text;
}

json_t *slots_describe_type(struct type type) {
    struct bytes name = {0};
    if (type.base >= TYPE_BOOL)
        type_spell(&name, type);
    else
        text_append(&name, "%s", type.structure ? type.structure->name->text : "");
    if (type.base >= TYPE_BOOL && type.columns > 1 && type.columns == type.rows)
        name.size -= 2;
    for (int i = 0; i < type.dimensions; i++)
        text_append(&name, i || !type.length ? "[]" : "[%d]", type.length);
    text_append(&name, "%s", "");
    json_t *text = slots_describe_name(text_of(&name));
    bytes_finish(&name);
    return text;
}

static json_t *describe_double(const union texel *slots, int index) {
    double value;
    memcpy(&value, &slots[index / 2].u[(size_t)index % 2 * 2], sizeof value);
    return isfinite(value) ? json_real(value) : describe_float((float)value);
}

json_t *slots_read_values(struct slot_reader *reader, struct type type) {
    json_t *values = json_array();
    int size = type.base == TYPE_DOUBLE ? 2 : 1;
    for (int column = 0; column < type.columns; column++) {
        const union texel *slot = reader->at;
        if (reader->end - slot < size) {
            reader->at = reader->end;
            break;
        }
        reader->at += size;
        for (int i = 0; i < type.rows; i++)
            json_array_append_new(values, type.base == TYPE_FLOAT    ? describe_float(slot->f[i])
                                          : type.base == TYPE_DOUBLE ? describe_double(slot, i)
                                          : type.base == TYPE_BOOL   ? json_boolean(slot->u[i])
                                          : type.base == TYPE_INT    ? json_integer(slot->i[i])
                                                                     : json_integer(slot->u[i]));
    }
    return values;
}

static void read_value(struct walk *walk, struct type type) {
    struct slot_reader *reader = walk->reader;
    size_t size = walk->path.size;
    if (reader->at == reader->end)
        return;
    if (type.dimensions) {
        int length = reader->at++->i[0];
        if (length > walk->most_elements && reader->shortened)
            json_array_append_new(reader->shortened,
                                  json_pack("{s:o,s:i}", "name",
                                            slots_describe_name(text_of(&walk->path)), "length",
                                            length));
        for (int i = 0; i < length && i < walk->most_elements; i++) {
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
        json_array_append_new(walk->list, json_pack("{s:o,s:o,s:o}", "name",
                                                    slots_describe_name(text_of(&walk->path)),
                                                    "type", slots_describe_type(type), "values",
                                                    slots_read_values(reader, type)));
    }
}

void slots_read(struct slot_reader *reader, const struct variable *variable, int most_elements,
                json_t *list) {
    struct walk walk = {.most_elements = most_elements, .reader = reader, .list = list};
    text_append(&walk.path, "%s", variable->name);
    if (has_values(variable->type))
        read_value(&walk, variable->type);
    bytes_finish(&walk.path);
}
