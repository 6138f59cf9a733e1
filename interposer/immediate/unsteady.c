/* Mesa compiles a list in another way if one of its blocks first gives a value after a vertex,
 * calls an evaluator or a list, or is not closed in it. That holds for all the list's blocks, and
 * from then on for those of the lists that it calls, and a late value takes in what earlier lists
 * have left. Replay compiles each run of a list apart, and cannot bring that about. */
#include "core/gl/list_calls.h"
#include "interposer/immediate/parts.h"

struct survey {
    uint64_t known; /* a bit for each value that the run has set */
    int pushed;
    bool is_in_block, has_vertex, is_broken; /* of the open block */
    bool has_late_value, has_evaluator, has_part_block, has_whole_block, has_several_runs;
};

static uint64_t values_of(const struct call *call) {
    GLuint gives = vertex_call_gives(call);
    if (gives != GIVES_MATERIAL)
        return (uint64_t)(gives < VERTEX_ARRAY_COUNT) << gives;
    GLenum face = (GLenum)call->args[0].u, name = (GLenum)call->args[1].u;
    uint64_t names = name == GL_AMBIENT               ? 1
                     : name == GL_DIFFUSE             ? 2
                     : name == GL_AMBIENT_AND_DIFFUSE ? 3
                     : name == GL_SPECULAR            ? 4
                     : name == GL_EMISSION            ? 8
                     : name == GL_SHININESS           ? 16
                                                      : 32;
    return ((face != GL_BACK ? names : 0) | (face != GL_FRONT ? names << 6 : 0)) << GIVES_MATERIAL;
}

static void note_known(struct call *call, void *survey) {
    ((struct survey *)survey)->known |= values_of(call);
}

static void survey_vertex_call(struct survey *survey, struct call *call) {
    GLuint gives = vertex_call_gives(call);
    if (gives_vertex(gives)) {
        survey->has_vertex = true;
        survey->has_part_block |= !survey->is_in_block;
        survey->has_evaluator |= gives == GIVES_EVALUATED;
        return;
    }
    survey->has_late_value |=
        survey->is_in_block && survey->has_vertex && values_of(call) & ~survey->known;
    note_known(call, survey);
}

static void survey_call(struct survey *survey, struct call *call) {
    enum call_id id = call->info->id;
    if (call->info->flags & CALL_IN_BLOCK) {
        survey_vertex_call(survey, call);
    } else if (id == CALL_glBegin) {
        survey->is_in_block = true;
        survey->has_vertex = survey->is_broken = false;
    } else if (id == CALL_glEnd) {
        *(survey->is_in_block && !survey->is_broken ? &survey->has_whole_block
                                                    : &survey->has_part_block) = true;
        survey->is_in_block = false;
    } else if (id == CALL_glBeginEnd || is_shape(call)) {
        survey->has_whole_block = true;
        if (id == CALL_glBeginEnd)
            block_visit_last_setters(call, note_known, survey);
    } else if (!list_calls_may_join(call->info, &survey->pushed)) {
        survey->has_several_runs = survey->is_broken = true;
        survey->known = survey->pushed = 0;
    }
}

static struct survey survey_list(const struct kept_list *list) {
    struct survey survey = {0};
    struct unpacked_call item;
    for (struct cursor in = {list->calls, list->calls + list->size, false}; lists_take(&in, &item);)
        survey_call(&survey, &item.call);
    survey.has_part_block |= survey.is_in_block;
    return survey;
}

static void mark_called(struct list_walk *walk, GLuint name) {
    if (walk->depth)
        lists_add_traits(name, LIST_IS_SWAYED);
}

static void ignore_call(struct list_walk *walk, struct call *call) {
    (void)walk;
    (void)call;
}

void unsteady_follow_definition(GLuint name) {
    const struct kept_list *list = lists_find(name);
    if (!list || !(list->traits & LIST_CALLS_LISTS))
        return;
    struct survey survey = survey_list(list);
    if (survey.has_late_value || survey.has_evaluator || survey.has_part_block)
        lists_walk(&(struct list_walk){ignore_call, mark_called, .unwanted = LIST_IS_SWAYED,
                                       .base = this_thread.context->list_base},
                   &(struct call){&call_table[CALL_glCallList], .args = {{name}}});
}

bool unsteady_may_differ(GLuint name) {
    const struct kept_list *list = lists_find(name);
    if (!(list->traits & LIST_IS_SURVEYED)) {
        struct survey survey = survey_list(list);
        bool is_unsteady =
            survey.has_late_value ||
            (survey.has_whole_block &&
             (survey.has_part_block || (survey.has_evaluator && survey.has_several_runs)));
        lists_add_traits(name, LIST_IS_SURVEYED | (is_unsteady ? LIST_IS_UNSTEADY : 0) |
                                   (survey.has_whole_block ? LIST_HAS_BLOCK : 0));
    }
    return list->traits & LIST_IS_UNSTEADY ||
           (list->traits & LIST_IS_SWAYED && list->traits & LIST_HAS_BLOCK);
}
