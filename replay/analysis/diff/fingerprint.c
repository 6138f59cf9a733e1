#include "replay/analysis/diff/fingerprint.h"
#include "core/base/hash.h"
#include "core/gl/fixed_restore.h"
#include "core/gl/fixed_textures.h"
#include "replay/analysis/state/fixed.h"
#include "core/gl/program_interface.h"
#include "replay/player/activity.h"
#include "replay/analysis/diff/contents.h"
#include "replay/player/names.h"
#include "replay/player/replacements.h"
#include <stdlib.h>

/* Of a frame's contents that have been read before and were written since, as an atlas is between
 * its draws. Past this they are left out, or time would grow as the draws times their size. */
#define MAX_BYTES_READ_AGAIN ((size_t)256 << 20)

struct fingerprints {
    struct fingerprint *draws; /* as the capture's */
    bool *has_frame;
    uint32_t followed_until; /* the call up to which `writes` goes */
    struct map writes;       /* from a resource to 1 + the last call that wrote it */
    struct map hashes;       /* from a part of a resource, at one write, to its contents' */
    struct map seen;         /* the same without the write */
    struct map sources;      /* from a call that gave a shader's source to its hash */
    size_t bytes_read_again;
    struct bytes contents;
    struct piece piece;
};

#define HASH(seed, ...)                                                                            \
    hash_bytes((const uint64_t[]){__VA_ARGS__}, sizeof((const uint64_t[]){__VA_ARGS__}), seed)

static uint64_t hash_text(const char *text, uint64_t seed) {
    return hash_bytes(text, strlen(text), seed);
}

/* The usage does not count what jgfx itself wrote, such as a camera's next image. */
static uint32_t restored_resource(struct side *side, uint32_t index) {
    const struct call_info *info = capture_signature(side->capture, index)->info;
    const struct call *call = &side->decoded.call;
    bool is_image =
             info && (info->id == CALL_jgfxRestoreImage || info->id == CALL_jgfxDecodedImage),
         is_buffer =
             info && (info->id == CALL_jgfxRestoreBuffer || info->id == CALL_jgfxMappedWrite);
    if ((!is_image && !is_buffer) || !capture_decode(side->capture, index, 0, &side->decoded))
        return NO_RESOURCE;
    return usage_lookup(usage_known(side->workspace), side->capture,
                        is_image ? object_kind_of((GLenum)call->args[0].u) : OBJECT_BUFFER,
                        call->args[is_image].u, index);
}

static void follow_writes(struct side *side, uint32_t end) {
    struct fingerprints *all = side->fingerprints;
    for (uint32_t call; (call = all->followed_until) < end; all->followed_until++) {
        const struct resource_use *last,
            *use = usage_uses_of(usage_known(side->workspace), call, &last);
        for (; use < last; use++) {
            if (usage_role_writes(use->role))
                side->diff->has_failed |= !map_put(&all->writes, use->resource, call + 1);
        }
        if (capture_call(side->capture, call)->is_own)
            map_put(&all->writes, restored_resource(side, call), call + 1);
    }
}

/* 0 if it is left out. */
static uint64_t hash_content(struct side *side, const struct content *content, uint32_t call) {
    struct fingerprints *all = side->fingerprints;
    struct piece *piece = &all->piece;
    uint32_t resource = content_resource(side, content, call);
    uint64_t part = HASH(0, resource, content->offset, content->count, content->stride,
                         content->element_size, (uint64_t)content->image.level,
                         (uint64_t)content->levels),
             key = HASH(part, map_get(&all->writes, resource)),
             hash = resource == NO_RESOURCE ? 0 : map_get(&all->hashes, key);
    bool is_again = !content->memory && map_get(&all->seen, part);
    if (hash || (is_again && all->bytes_read_again > MAX_BYTES_READ_AGAIN))
        return hash;
    *piece = (struct piece){.data = piece->data};
    do {
        if (!content_read(side, content, piece))
            return 0;
        hash = hash_bytes(piece->data.data, piece->data.size,
                          HASH(hash, (uint64_t)piece->image.width, piece->image.internal_format));
        all->bytes_read_again += is_again ? piece->data.size : 0;
    } while (content_next(content, piece));
    map_put(&all->seen, part, true);
    map_put(&all->hashes, key, hash);
    return hash;
}

static void add_contents(struct side *side, uint32_t call, struct fingerprint *print) {
    EACH_OF (const struct content, content, side->fingerprints->contents) {
        const struct image *image = &content->image;
        uint64_t hash = 0;
        enum facet facet = content->kind == CONTENT_TARGET     ? FACET_TARGET
                           : content_has_images(content)       ? FACET_TEXTURES
                           : content->kind == CONTENT_VERTICES ? FACET_VERTICES
                                                               : FACET_BUFFERS;
        if (facet == FACET_TARGET) {
            hash = HASH(0, (uint64_t)image->width, (uint64_t)image->height,
                        (uint64_t)image->samples, image->internal_format);
            print->pixels = (uint32_t)image->width * (uint32_t)image->height;
        } else if (content->is_read) {
            hash = hash_content(side, content, call);
            print->is_partial |= !hash;
        }
        /* Sums, because two programs need not list their inputs in one order. */
        print->facets[facet] += hash_text(content->name, HASH(hash, content->settings));
    }
}

struct visit {
    GLuint program;
    struct fingerprint *print;
    struct set_types types;
};

static void add_uniform(const struct program_resource *uniform, void *data) {
    const struct visit *visit = data;
    const struct uniform_type *type = uniform_type_find_even_wide(uniform->type);
    GLuint64 values[UNIFORM_MAX_WORDS / 2] = {0};
    if (!type || type->texture_target)
        return;
    program_read_uniform(visit->program, uniform->slot, type, values);
    uint64_t hash = hash_text(uniform->name, hash_bytes(values, sizeof values, 0));
    visit->print->facets[FACET_UNIFORMS] += hash;
    visit->print->sketch ^= (uint64_t)1 << (hash & 63);
}

static void add_constant_attribute(const struct program_resource *input, void *data) {
    const struct visit *visit = data;
    if (gl_attribute_parameter((GLuint)input->slot, GL_VERTEX_ATTRIB_ARRAY_ENABLED))
        return;
    struct typed_values constant = vertex_constant_get(visit->types, (GLuint)input->slot);
    visit->print->facets[FACET_VERTICES] += hash_text(
        input->name,
        hash_bytes(constant.u,
                   constant.type == VALUE_DOUBLE ? sizeof constant.d : sizeof constant.u, 0));
}

bool fingerprint_append_source(struct player *player, GLuint program,
                               const struct linked_stage *stage, struct bytes *source) {
    const struct replacement *edit = replacement_find(player, program, stage->stage);
    if (!edit || !edit->is_applied)
        return relink_append_source(player, stage->source_call, source);
    bytes_append(source, edit->text.data, edit->text.size);
    return true;
}

static uint64_t hash_source(struct side *side, GLuint program, const struct linked_stage *stage) {
    bool is_edited = replacement_find(side->player, program, stage->stage);
    uint64_t hash = is_edited ? 0 : map_get(&side->fingerprints->sources, stage->source_call);
    if (!hash) {
        struct bytes source = {0};
        fingerprint_append_source(side->player, program, stage, &source);
        hash = hash_bytes(source.data, source.size, 0);
        if (!is_edited)
            map_put(&side->fingerprints->sources, stage->source_call, hash);
        bytes_finish(&source);
    }
    return hash;
}

static void add_programs(struct side *side, struct fingerprint *print) {
    GLuint programs[PROGRAM_MAX_STAGES];
    for (int i = 0, count = programs_running(print->kind & CALL_DISPATCH, programs); i < count;
         i++) {
        const struct linked_program *linked = names_linked_program(side->player, programs[i]);
        for (int stage = 0; linked && stage < linked->running.count; stage++)
            print->facets[FACET_PROGRAM] +=
                hash_source(side, programs[i], &linked->running.stages[stage]);
        struct visit visit = {programs[i], print, player_set_types(side->player)};
        program_visit_uniforms(programs[i], add_uniform, &visit);
        program_visit_attributes(programs[i], add_constant_attribute, &visit);
    }
}

static bool is_group(const struct state_row *row, const char *group) {
    return strcmp(row->group, group) == 0;
}

bool fingerprint_has_state(const struct state_row *row, uint32_t flags) {
    GLenum name = row->pnames[0];
    bool is_mask = name == GL_COLOR_WRITEMASK || name == GL_DEPTH_WRITEMASK ||
                   row->setter == CALL_glStencilMaskSeparate;
    if (flags & CALL_DISPATCH || is_group(row, "Pixel store"))
        return false;
    if (name == GL_SCISSOR_TEST || name == GL_RASTERIZER_DISCARD)
        return true;
    if (name == GL_SCISSOR_BOX)
        return gl.IsEnabled(GL_SCISSOR_TEST);
    if (!(flags & (CALL_DRAW | CALL_RASTER)) || is_group(row, "Clear"))
        return flags & CALL_CLEAR && (is_mask || is_group(row, "Clear"));
    if (row->setter == CALL_glEnable || row->setter == CALL_glEnablei)
        return true;
    if (is_group(row, "Depth") || is_group(row, "Stencil"))
        return gl.IsEnabled(is_group(row, "Depth") ? GL_DEPTH_TEST : GL_STENCIL_TEST);
    if (is_group(row, "Blend") && !is_mask && !row->index_limit)
        return gl.IsEnabled(GL_BLEND);
    return name != GL_CULL_FACE_MODE || gl.IsEnabled(GL_CULL_FACE);
}

static void add_local(struct call *call, size_t size, void *hash) {
    *(uint64_t *)hash = hash_bytes(call->args[2].p, size, *(uint64_t *)hash + call->args[1].u);
}

/* Matrices and current values are to a fixed-function draw what uniforms are to others. */
static void add_fixed_value(const struct fixed_value *value, void *data) {
    struct fingerprint *print = data;
    const struct fixed_row *row = value->row;
    if (!fixed_bears_on(value, print->kind) ||
        (value->is_initial && row->setter != CALL_glBindProgramARB))
        return;
    uint64_t hash = HASH(0, row->setter, row->target, row->pnames[0], value->index);
    if (row->setter != CALL_glBindProgramARB) {
        hash = hash_bytes(value->numbers, (size_t)row->count * sizeof(double), hash);
        print->facets[value->group->part == FIXED_SETTINGS ? FACET_STATE : FACET_UNIFORMS] += hash;
        print->sketch ^= (uint64_t)1 << (hash & 63);
    } else if (gl.IsEnabled(row->target)) {
        struct bytes text = {0};
        assembly_read(row->target, &text);
        print->facets[FACET_PROGRAM] += hash_bytes(text.data, text.size, hash);
        fixed_restore_locals(
            &(struct fixed_output){add_local, &print->facets[FACET_UNIFORMS], true}, row->target,
            INT32_MAX);
        bytes_finish(&text);
    }
}

static uint64_t hash_state(uint32_t flags) {
    uint64_t hash = 0;
    for (const struct state_row *row = state_rows; row < state_rows + state_row_count; row++) {
        if (!fingerprint_has_state(row, flags))
            continue;
        GLuint count = row->index_limit ? (GLuint)gl_integer(row->index_limit) : 1;
        struct state_value value;
        /* Other viewports need a geometry shader, and are too many to read for every draw. */
        for (GLuint index = 0; row->index_limit != GL_MAX_VIEWPORTS_OES && index < count &&
                               state_read(row, index, &value);
             index++) {
            if (row->index_limit == GL_MAX_DRAW_BUFFERS &&
                gl_integer(GL_DRAW_BUFFER0 + index) == GL_NONE)
                continue;
            hash =
                hash_bytes(value.call.args + value.first, (size_t)value.count * sizeof(union value),
                           hash + value.call.info->id);
            if (state_row_has_boxes(row))
                hash = hash_bytes(value.boxes, sizeof value.boxes, hash);
        }
    }
    return hash;
}

bool fingerprint_skips_argument(const struct arg_info *arg) {
    static const char *const names[] = {"first", "indices", "basevertex", "indirect",
                                        "start", "end",     "size",       "calls",
                                        "list",  "pixels",  "bitmap"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(arg->name, names[i]) == 0)
            return true;
    }
    return false;
}

static uint64_t hash_call(const struct call *call, bool runs) {
    uint64_t hash = HASH(0, call->info->canonical, runs);
    for (int i = 0; i < call->info->arg_count; i++) {
        const struct arg_info *arg = &call->info->args[i];
        if (fingerprint_skips_argument(arg))
            continue;
        hash = call->sizes[i] != NO_DATA && arg->shape != SHAPE_SCALAR
                   ? hash_bytes(call->args[i].p, call->sizes[i], hash)
                   : hash_bytes(&call->args[i], sizeof(GLint), hash);
    }
    return hash;
}

static void take_fingerprint(struct side *side, int32_t draw, struct fingerprint *print) {
    const struct usage *usage = usage_known(side->workspace);
    const struct debug_group *groups = ARRAY_OF(struct debug_group, side->capture->groups);
    uint32_t call = side_call(side, draw), index = side->frame->first_draw + (uint32_t)draw;
    *print = (struct fingerprint){
        .kind = capture_signature(side->capture, call)->info->flags & CALL_ACTION,
        .target = usage_pass(usage, usage_draw(usage, index)->pass)->target};
    uint32_t group = ARRAY_OF(struct draw, side->capture->draws)[index].group;
    print->facets[FACET_GROUPS] = group ? hash_text(groups[group].name, groups[group].depth) : 0;
    follow_writes(side, call);
    if (contents_before(side, draw, &side->fingerprints->contents)) {
        print->facets[FACET_CALL] =
            hash_call(&side->decoded.call, !capture_call(side->capture, call)->error &&
                                               !player_skips(side->player, call));
        print->facets[FACET_STATE] = hash_state(print->kind);
        fixed_visit(FIXED_ALL, add_fixed_value, print);
        if (print->kind & (CALL_DRAW | CALL_DISPATCH))
            add_programs(side, print);
        add_contents(side, call, print);
    }
    for (int facet = 0; facet < FACET_COUNT; facet++)
        print->inputs = HASH(print->inputs, facet == FACET_GROUPS ? 0 : print->facets[facet]);
}

static void forget_contents(struct fingerprints *all) {
    map_finish(&all->writes);
    map_finish(&all->hashes);
}

void fingerprints_destroy(struct fingerprints *all) {
    if (!all)
        return;
    forget_contents(all);
    map_finish(&all->seen);
    map_finish(&all->sources);
    bytes_finish(&all->contents);
    bytes_finish(&all->piece.data);
    free(all->draws);
    free(all->has_frame);
    free(all);
}

const struct fingerprint *fingerprints_get(struct side *side) {
    const struct frame *frame = side->frame;
    if (!side->fingerprints && (side->fingerprints = calloc(1, sizeof *side->fingerprints))) {
        side->fingerprints->draws =
            calloc(ARRAY_COUNT(struct draw, side->capture->draws) + 1, sizeof(struct fingerprint));
        side->fingerprints->has_frame = calloc(ARRAY_COUNT(struct frame, side->capture->frames), 1);
    }
    struct fingerprints *all = side->fingerprints;
    if (!all || !all->draws || !all->has_frame || !side_usage(side)) {
        side->diff->has_failed = true;
        return NULL;
    }
    bool *is_done = &all->has_frame[frame - ARRAY_OF(struct frame, side->capture->frames)];
    if (!*is_done) {
        if (all->followed_until != frame->first_call || frame->first_call == frame->range_start)
            forget_contents(all);
        map_finish(&all->seen);
        all->followed_until = frame->first_call;
        all->bytes_read_again = 0;
        for (uint32_t draw = 0; draw < frame->draw_count; draw++) {
            activity_note_done(draw, frame->draw_count);
            take_fingerprint(side, (int32_t)draw, &all->draws[frame->first_draw + draw]);
            if (draw)
                all->draws[frame->first_draw + draw - 1].next_sketch =
                    all->draws[frame->first_draw + draw].sketch;
        }
        follow_writes(side, frame->end_call);
        *is_done = !side->diff->has_failed;
    }
    return &all->draws[frame->first_draw];
}
