/* Attributes that run past their buffer's end, or whose layout cannot be right. */
#include "replay/analysis/findings/output.h"
#include "replay/player/names.h"
#include "replay/redraw/fixed_stages.h"

#define VERTICES_COMPARED 64

/* An enabled attribute, and the elements of it that the draw reads. */
struct stream {
    const struct variable *variable;
    struct vertex_attribute format;
    int64_t offset, stride, size, first, last;
    uint32_t setter;
};

static struct report about(const struct stream *stream, enum finding_code code) {
    return (struct report){code,
                           stream->format.buffer ? OBJECT_BUFFER : OBJECT_NONE,
                           stream->format.buffer,
                           (uint64_t)stream->variable->location,
                           stream->setter,
                           .is_mild = false};
}

static struct stream read_stream(struct audit *audit, const struct audited_draw *draw,
                                 const struct variable *variable, GLuint location) {
    GLuint array = (GLuint)gl_integer(GL_VERTEX_ARRAY_BINDING);
    struct vertex_stream bound = vertex_stream_get(location);
    struct stream stream = {
        variable,
        bound.format,
        bound.offset,
        bound.stride,
        bound.size,
        .first = draw->first_vertex,
        .last = draw->last_vertex,
        .setter = later_call(setter_of(audit, CALL_glVertexAttribPointer, array, location),
                             setter_of(audit, CALL_glBindVertexBuffer, array, bound.binding))};
    if (stream.format.divisor) {
        stream.first = draw->base_instance;
        stream.last = stream.first + (draw->instances - 1) / (GLuint)stream.format.divisor;
    }
    return stream;
}

static int64_t start_of(const struct stream *stream, int64_t element) {
    return stream->offset + element * stream->stride;
}

static uint64_t deletion_key(struct audit *audit, GLuint buffer) {
    return KEY("deleted", audit_object(audit, OBJECT_BUFFER, buffer));
}

static void check_end(struct audit *audit, const struct stream *stream) {
    /* A deleted buffer lives on in its vertex array, while its name may go to another. */
    if (map_get(&audit->notes, deletion_key(audit, stream->format.buffer)) > stream->setter)
        return;
    int64_t held = buffer_size(stream->format.buffer),
            end = start_of(stream, stream->last) + stream->size;
    if (held >= 0 && end > held)
        report(audit, about(stream, FINDING_ATTRIBUTE_PAST_END),
               "attribute \"%s\" reads %s %lld, which ends at byte %lld (offset %lld, stride "
               "%lld), but %s has only %lld bytes. Check the stride, the offset, and the draw's "
               "count or indices.",
               stream->variable->name, stream->format.divisor ? "instance element" : "vertex",
               (long long)stream->last, (long long)end, (long long)stream->offset,
               (long long)stream->stride,
               phrase_object(audit, OBJECT_BUFFER, stream->format.buffer).text, (long long)held);
}

/* False if it has reported one. */
static bool check_own_layout(struct audit *audit, const struct stream *stream) {
    struct vertex_attribute one = {.size = 1, .type = stream->format.type};
    int64_t component = (int64_t)vertex_attribute_size(&one);
    const char *name = stream->variable->name;
    if (stream->stride && stream->stride < stream->size)
        report(audit, about(stream, FINDING_ATTRIBUTE_LAYOUT),
               "attribute \"%s\" takes %lld bytes but has a stride of %lld, so its vertices "
               "overlap. Give the stride in bytes, as the size of a whole vertex.",
               name, (long long)stream->size, (long long)stream->stride);
    else if (stream->stride % component || stream->offset % component)
        report(audit, about(stream, FINDING_ATTRIBUTE_LAYOUT),
               "attribute \"%s\" has offset %lld and stride %lld, but its components take %lld "
               "bytes each. Give both in bytes, as multiples of that.",
               name, (long long)stream->offset, (long long)stream->stride, (long long)component);
    else
        return true;
    return false;
}

static bool share_bytes(const struct stream *a, const struct stream *b) {
    /* One array under two names, perhaps shifted by whole vertices to reach a neighbour. */
    bool is_alias = a->stride == b->stride &&
                    (a->offset == b->offset ||
                     (a->format.stride && a->stride && (a->offset - b->offset) % a->stride == 0));
    if (is_alias || a->format.buffer != b->format.buffer || !b->stride)
        return false;
    for (int64_t i = a->first; i <= a->last && i < a->first + VERTICES_COMPARED; i++) {
        int64_t start = start_of(a, i), last_byte = start + a->size - 1;
        int64_t nearest = (last_byte - b->offset) / b->stride;
        nearest = nearest < b->last ? nearest : b->last;
        if (last_byte >= b->offset && nearest >= b->first && start_of(b, nearest) + b->size > start)
            return true;
    }
    return false;
}

static void check_overlaps(struct audit *audit, const struct stream *streams, int count) {
    for (const struct stream *a = streams; a < streams + count; a++) {
        for (const struct stream *b = a + 1; b < streams + count; b++) {
            if (!share_bytes(a, b) && !share_bytes(b, a))
                continue;
            const struct stream *culprit = b->stride < a->stride ? b : a,
                                *other = culprit == a ? b : a;
            report(audit, about(culprit, FINDING_ATTRIBUTE_LAYOUT),
                   "attribute \"%s\" (offset %lld, stride %lld%s) reads bytes of %s that belong to "
                   "\"%s\" (offset %lld, stride %lld). Give interleaved attributes the size of a "
                   "whole vertex as their stride, and each its own offset.",
                   culprit->variable->name, (long long)culprit->offset, (long long)culprit->stride,
                   culprit->format.stride ? "" : ", tightly packed",
                   phrase_object(audit, OBJECT_BUFFER, culprit->format.buffer).text,
                   other->variable->name, (long long)other->offset, (long long)other->stride);
            return;
        }
    }
}

static void check_disabled(struct audit *audit, struct audited_draw *draw, struct stream *stream,
                           GLuint location) {
    struct typed_values constant = vertex_constant_get(player_set_types(audit->player), location);
    if (!stream->format.buffer || !vertex_constant_is_initial(&constant))
        return;
    /* Desktop programs switch arrays off and leave their pointers, as for a shape with no texture.
     */
    if (draw->action.rules.profile != PROFILE_ES && location &&
        stream->variable->type->base == VALUE_FLOAT &&
        !output_needs_attribute(audit, draw, location))
        return;
    stream->setter = later_call(stream->setter,
                                setter_of(audit, CALL_glEnableVertexAttribArray,
                                          (GLuint)gl_integer(GL_VERTEX_ARRAY_BINDING), location));
    report(audit, about(stream, FINDING_ATTRIBUTE_DISABLED),
           "attribute \"%s\" points into %s but is not enabled, so every vertex gets (0, 0, 0, 1). "
           "Call glEnableVertexAttribArray(%u).",
           stream->variable->name, phrase_object(audit, OBJECT_BUFFER, stream->format.buffer).text,
           location);
}

/* True if the stream is one to compare with the others. */
static bool check_stream(struct audit *audit, struct audited_draw *draw, struct stream *stream,
                         GLuint location) {
    if (!stream->format.is_enabled) {
        check_disabled(audit, draw, stream, location);
        return false;
    }
    enum value_type base = stream->variable->type->base;
    if (stream->format.is_integer != (base == VALUE_INT || base == VALUE_UINT))
        report(audit, about(stream, FINDING_ATTRIBUTE_TYPE),
               "attribute \"%s\" is declared as %s but is given %s, so its values are undefined. "
               "Set it with %s.",
               stream->variable->name, stream->variable->type->glsl,
               stream->format.is_integer ? "integers" : "floats",
               stream->format.is_integer ? "glVertexAttribPointer" : "glVertexAttribIPointer");
    if (stream->format.buffer)
        check_end(audit, stream);
    return check_own_layout(audit, stream) && stream->format.buffer;
}

/* Returns how many it has put in `streams`, whose variables lie in `variables`. */
static int check_fixed_arrays(struct audit *audit, struct audited_draw *draw,
                              struct stream *streams,
                              struct variable variables[FIXED_INPUT_COUNT]) {
    uint64_t read = fixed_inputs_read(&draw->action) & draw_inputs_given(draw->action.call);
    int count = 0;
    for (size_t i = 0; i < FIXED_INPUT_COUNT; i++) {
        GLuint array = fixed_inputs[i].array;
        if (!(read >> array & 1))
            continue;
        variables[i] =
            (struct variable){.location = (GLint)array, uniform_type_find(GL_FLOAT_VEC4)};
        snprintf(variables[i].name, sizeof variables[i].name, "%s", fixed_inputs[i].name);
        streams[count] = read_stream(audit, draw, &variables[i], array);
        count += check_stream(audit, draw, &streams[count], array);
    }
    return count;
}

static void before_draw(struct audit *audit, struct audited_draw *draw) {
    struct stream streams[MAX_VERTEX_ATTRIBUTES];
    struct variable fixed[FIXED_INPUT_COUNT];
    if (!draw->has_range || !draw->can_run)
        return;
    int count = profile_has_fixed_function(draw->action.rules.profile)
                    ? check_fixed_arrays(audit, draw, streams, fixed)
                    : 0;
    for (size_t i = 0; draw->vertex && i < ARRAY_COUNT(struct variable, draw->vertex->attributes);
         i++) {
        const struct variable *variable = &ARRAY_OF(struct variable, draw->vertex->attributes)[i];
        int columns = uniform_type_columns(variable->type);
        for (int column = 0; column < columns && count < MAX_VERTEX_ATTRIBUTES; column++) {
            GLuint location = (GLuint)(variable->location + column);
            streams[count] = read_stream(audit, draw, variable, location);
            count += check_stream(audit, draw, &streams[count], location);
        }
    }
    check_overlaps(audit, streams, count);
}

static void before_call(struct audit *audit, const struct call *call) {
    if (call->info->canonical != CALL_glDeleteBuffers || call->sizes[1] == NO_DATA)
        return;
    for (size_t i = 0; call->args[1].p && i < call->sizes[1] / sizeof(GLuint); i++) {
        GLuint buffer =
            (GLuint)names_find(audit->player, OBJECT_BUFFER, ((const GLuint *)call->args[1].p)[i]);
        map_put(&audit->notes, deletion_key(audit, buffer), audit->call);
    }
}

const struct family vertices_family = {.before_call = before_call, .before_draw = before_draw};
