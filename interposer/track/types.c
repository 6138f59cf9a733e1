#include "interposer/track/types.h"
#include "core/api/effects.h"
#include "core/gl/vertex_input.h"
#include "interposer/common/session.h"
#include "interposer/common/routes.h"

/* Few programs ever set an integer, and until one does, setting floats costs nothing. */
static _Atomic bool has_integer_constant, has_integer_border;

static bool watches_constants(void) {
    return has_integer_constant && session.channel;
}

static bool watches_borders(void) {
    return has_integer_border && session.channel;
}

static void follow(struct call *call) {
    if (!set_types_follow(types_of_thread(), call))
        session_abandon(SAW_NO_MEMORY);
}

static void after_integer_constant(struct call *call) {
    if (call->args[0].u >= MAX_VERTEX_ATTRIBUTES)
        return;
    if (!atomic_exchange(&has_integer_constant, true))
        routes_reset(CALL_PLAIN);
    follow(call);
}

static void after_integer_parameter(struct call *call) {
    if (call->args[1].u == GL_TEXTURE_BORDER_COLOR && !atomic_exchange(&has_integer_border, true))
        routes_reset(CALL_PLAIN | CALL_DELETES);
    /* The context's own map has only a few keys. */
    const struct map *types = &this_thread.context->group->set_types;
    size_t capacity = types->capacity, growth = map_growth(types, UINT64_MAX);
    if (!budget_take(BUDGET_OBJECTS, growth))
        return;
    follow(call);
    if (types->capacity == capacity)
        budget_give_back(BUDGET_OBJECTS, growth);
}

/* A float only ever takes an entry out, which cannot fail and so needs no lock. */
#define FLOAT_CONSTANTS                                                                            \
    {                                                                                              \
        .pieces = PIECE_BIT(CONSTANT), .after = follow, .is_local = true,                          \
        .is_needed = watches_constants                                                             \
    }
#define TYPED(form)                                                                                \
    { CALL_glVertexAttrib##form, .after = after_integer_constant }
#define TYPED_OF_SIZE(size)                                                                        \
    TYPED(I##size##i), TYPED(I##size##iv), TYPED(I##size##ui), TYPED(I##size##uiv),                \
        TYPED(L##size##d), TYPED(L##size##dv)
#define FLOAT_PARAMETER(call)                                                                      \
    { CALL_##call, .after = follow, .is_needed = watches_borders }

const struct hook type_hooks[] = {
    FLOAT_CONSTANTS,
    TYPED_OF_SIZE(1),
    TYPED_OF_SIZE(2),
    TYPED_OF_SIZE(3),
    TYPED_OF_SIZE(4),
    TYPED(I4bv),
    TYPED(I4sv),
    TYPED(I4ubv),
    TYPED(I4usv),
    FLOAT_PARAMETER(glTexParameterfv),
    FLOAT_PARAMETER(glTexParameteriv),
    FLOAT_PARAMETER(glSamplerParameterfv),
    FLOAT_PARAMETER(glSamplerParameteriv),
    {CALL_glTexParameterIiv, .after = after_integer_parameter, .needs_success = true},
    {CALL_glTexParameterIuiv, .after = after_integer_parameter, .needs_success = true},
    {CALL_glSamplerParameterIiv, .after = after_integer_parameter, .needs_success = true},
    {CALL_glSamplerParameterIuiv, .after = after_integer_parameter, .needs_success = true},
    {CALL_glDeleteSamplers, .after = follow, .is_needed = watches_borders},
    {0},
};
