/* Weaves in a log of each use of shared memory, with the number of barriers passed before it. */
#include "replay/analysis/hazards/checklist.h"
#include "replay/glsl/expression_text.h"

_Static_assert(sizeof(struct touch) == 24 && INDEX_OUTSIDE == 65535, "as the shader has them");

/* In uses of shared memory, from a peek to its atomic function. */
#define MAX_PEEK_DISTANCE 8

static const char declarations[] =
    "highp uint jgfx_barriers = 0u;\n"
    "highp int jgfx_keep(highp int, highp int, out highp int);\n"
    "highp int jgfx_touch(highp int, highp int, highp ivec4, highp uint);\n";

/* Asks: where the log starts, its room, and the step between the workgroups that log. */
static const char code[] =
    "int jgfx_keep(int jgfx_i, int jgfx_n, out int jgfx_kept) {\n"
    "    jgfx_kept = jgfx_i >= 0 && jgfx_i < jgfx_n ? jgfx_i : 65535;\n"
    "    return jgfx_i;\n"
    "}\n"
    "int jgfx_touch(int jgfx_i, int jgfx_s, ivec4 jgfx_p, uint jgfx_value) {\n"
    "    uvec3 jgfx_all = gl_NumWorkGroups, jgfx_id = gl_WorkGroupID;\n"
    "    uint jgfx_group = (jgfx_id.z * jgfx_all.y + jgfx_id.y) * jgfx_all.x + jgfx_id.x;\n"
    "    if (jgfx_ask[0].z == 0 ||\n"
    "        (jgfx_group % uint(jgfx_ask[0].z) != 0u && jgfx_id + 1u != jgfx_all)) return jgfx_i;\n"
    "    uint jgfx_entry = atomicAdd(jgfx_words[1], 1u);\n"
    "    if (jgfx_entry >= uint(jgfx_ask[0].y)) return jgfx_i;\n"
    "    int jgfx_w = jgfx_ask[0].x + 6 * int(jgfx_entry);\n"
    "    jgfx_words[jgfx_w] = jgfx_group;\n"
    "    jgfx_words[jgfx_w + 1] = jgfx_barriers;\n"
    "    jgfx_words[jgfx_w + 2] = uint(jgfx_s) | gl_LocalInvocationIndex << 16;\n"
    "    jgfx_words[jgfx_w + 3] = uint(jgfx_p.x) | uint(jgfx_p.y) << 16;\n"
    "    jgfx_words[jgfx_w + 4] = uint(jgfx_p.z) | uint(jgfx_p.w) << 16;\n"
    "    jgfx_words[jgfx_w + 5] = jgfx_value;\n"
    "    return jgfx_i;\n"
    "}\n";

static const char writing_body[] =
    "jgfx_touch(0, jgfx_s, jgfx_p, ((jgfx_bits.w * 2654435761u + jgfx_bits.z) * 2654435761u +\n"
    "    jgfx_bits.y) * 2654435761u + jgfx_bits.x);";

/* Takes what the function returned, and after the site what the memory holds now. */
static void weave_atomic(struct checklist *list, const struct variable_use *use, int site) {
    struct bytes parameters = {0}, place = {0};
    struct type type = use->whole->type;
    text_append(&parameters, "highp int jgfx_s, highp ivec4 jgfx_p, highp ");
    type_spell(&parameters, type);
    text_append(&parameters, " jgfx_now");
    expression_spell(&place, use->whole);
    checklist_define(list, type, "jgfx_updated", text_of(&parameters),
                     "jgfx_touch(0, jgfx_s, jgfx_p, uint(jgfx_v != jgfx_now));");
    checklist_wrap(list, use->whole->parent, "jgfx_updated(", ", %d, jgfx_indices%d, %s)", site,
                   site, text_of(&place));
    bytes_finish(&parameters);
    bytes_finish(&place);
}

/* Has each index keep its value in the site's variable. Returns the last, or NULL. */
static const struct expression *keep_indices(struct checklist *list, const struct variable_use *use,
                                             int site) {
    const struct expression *last = NULL;
    int count = 0;
    for (const struct expression *part = use->name; part != use->whole;) {
        struct bytes length = {0};
        if ((part = part->parent)->kind != EXPRESSION_INDEX)
            continue;
        last = expression_operand(part, 1);
        if (last && count < MAX_SHARED_INDICES && bounds_spell_length(part, &length))
            checklist_wrap(list, last, "jgfx_keep(int(", "), %s, jgfx_indices%d.%c)",
                           text_of(&length), site, "xyzw"[count++]);
        else
            list->shared_gap = "it indexes shared memory in a way that jgfx cannot follow";
        bytes_finish(&length);
    }
    return last;
}

/* An assignment is logged once its value is there, since that may take reads and barriers. */
static void weave_use(struct checklist *list, const struct variable_use *use) {
    const struct expression *parent = use->whole->parent;
    struct type type = use->whole->type;
    bool is_assigned = use->writes && parent->kind != EXPRESSION_CALL && type_is_numeric(type) &&
                       type.base != TYPE_DOUBLE && type.columns == 1;
    bool is_compared = use->is_atomic && type_is_numeric(type) && type.base != TYPE_DOUBLE &&
                       expression_can_repeat(use->whole, MAX_SPELLED_TOKENS);
    int site = checklist_add(
        list, (struct site){SITE_SHARED, use->whole, *use,
                            .logs_value = is_compared || (is_assigned && !use->reads)});
    text_append(&list->declarations, "highp ivec4 jgfx_indices%d = ivec4(0);\n", site);
    const struct expression *last_index = keep_indices(list, use, site);
    if (is_assigned) {
        checklist_define(list, type, "jgfx_wrote", "highp int jgfx_s, highp ivec4 jgfx_p",
                         writing_body);
        checklist_wrap(list, parent, "jgfx_wrote(", ", %d, jgfx_indices%d)", site, site);
    } else if (is_compared) {
        weave_atomic(list, use, site);
    } else if (last_index) {
        checklist_wrap(list, last_index, "jgfx_touch(", ", %d, jgfx_indices%d, 0u)", site, site);
    } else {
        struct bytes opening = {0};
        text_append(&opening, "(jgfx_touch(0, %d, ivec4(0), 0u),", site);
        checklist_wrap(list, use->writes ? parent : use->whole, text_of(&opening), ")");
        bytes_finish(&opening);
    }
}

static bool is_shared(const struct checklist *list, const struct expression *name,
                      struct variable_use *use) {
    return checklist_runs(list, name) && variable_use_of(name, use) &&
           (use->reads || use->writes) && strcmp(expression_storage(name), "shared") == 0;
}

/* To read a value and then compare-and-swap it, or to test before taking a maximum, is safe
 * whatever was read. Such a read lies among the sites since `first`, the last barrier's. */
static void mark_peeks(struct checklist *list, const struct variable_use *use, size_t first) {
    if (!use->is_atomic ||
        !token_is_among(use->whole->parent->sign, "atomicCompSwap atomicMin atomicMax"))
        return;
    for (size_t i = checklist_site_count(list), left = MAX_PEEK_DISTANCE; i-- > first && left--;) {
        struct site *site = &ARRAY_OF(struct site, list->sites)[i];
        site->is_peek |= !site->use.writes && site->use.name->symbol == use->name->symbol;
    }
}

void shared_weave(struct checklist *list) {
    struct variable_use use;
    EACH_EXPRESSION (each, *list->syntax)
        list->has_shared |= is_shared(list, each, &use);
    if (!list->has_shared)
        return;
    if (list->action->shaders->text.count > 1)
        list->shared_gap = "its use of shared memory may span several shader objects";
    text_append(&list->declarations, "%s", declarations);
    text_append(&list->code, "%s", code);
    size_t since_barrier = checklist_site_count(list);
    EACH_EXPRESSION (each, *list->syntax) {
        if (is_shared(list, each, &use)) {
            mark_peeks(list, &use, since_barrier);
            weave_use(list, &use);
        } else if (expression_calls(each, "barrier")) {
            checklist_wrap(list, each, "(jgfx_barriers++,", ")");
            since_barrier = checklist_site_count(list);
        } else if (expression_calls(each, "subgroupBarrier")) {
            list->shared_gap = "it orders shared memory within subgroups";
        }
    }
}
