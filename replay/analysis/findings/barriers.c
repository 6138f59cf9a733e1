/* Reads of what a shader has written, with no glMemoryBarrier of the right bit in between. The bit
 * is named for how the data is read afterwards, and not for how it was written. */
#include "replay/analysis/findings/regions.h"

/* Past this many that no barrier has settled, the oldest are forgotten. */
#define MAX_WRITES 1024

struct shader_write {
    struct region region;
    struct shader_place place;
    const struct symbol *symbol;
    uint32_t context, frame;
    GLbitfield passed;     /* the bits of the barriers since */
    uint32_t last_barrier; /* or 0 */
    bool is_atomic, is_coherent;
    bool was_awaited; /* the program has since waited for the GPU */
};

struct reading {
    struct region region;
    GLbitfield bits; /* any will do; the lowest is advised */
    const char *how;
    /* If a shader's text tells of it. */
    const struct access *access;
    struct shader_place place;
};

static const char *bit_name(GLbitfield bits) {
#define ROW(name)                                                                                  \
    { GL_##name##_BARRIER_BIT, "GL_" #name "_BARRIER_BIT" }
    static const struct {
        GLbitfield bit;
        const char *name;
    } rows[] = {ROW(VERTEX_ATTRIB_ARRAY), ROW(ELEMENT_ARRAY),       ROW(UNIFORM),
                ROW(TEXTURE_FETCH),       ROW(SHADER_IMAGE_ACCESS), ROW(COMMAND),
                ROW(PIXEL_BUFFER),        ROW(TEXTURE_UPDATE),      ROW(BUFFER_UPDATE),
                ROW(FRAMEBUFFER),         ROW(ATOMIC_COUNTER),      ROW(SHADER_STORAGE)};
#undef ROW
    size_t row = 0;
    while (row + 1 < COUNT_OF(rows) && !(rows[row].bit & bits))
        row++;
    return rows[row].name;
}

static GLuint program_at(const struct shader_place *place) {
    return place->shaders ? place->shaders->programs[place->shaders->owners[place->index]] : 0;
}

static bool is_in_dispatch(const struct shader_place *place) {
    return place->shaders && place->shaders->text.stages[place->index].stage == GL_COMPUTE_SHADER;
}

static struct phrase phrase_place(struct audit *audit, const struct shader_place *place) {
    return phrase("line %u of %s", place->line,
                  phrase_object(audit, OBJECT_PROGRAM, program_at(place)).text);
}

static bool is_harmless(const struct audit *audit, const struct shader_write *write,
                        const struct reading *reading) {
    const struct access *access = reading->access;
    /* Most programs that carry state from frame to frame name only the bit that their draws need.
     */
    if (write->last_barrier && write->frame != audit->frame->number)
        return true;
    /* Draws share coherent memory under a lock or an interlock. */
    return access && ((access->is_atomic && write->is_atomic) ||
                      (access->is_coherent && write->is_coherent &&
                       !is_in_dispatch(&reading->place) && !is_in_dispatch(&write->place)));
}

/* A shader that runs twice may be given another part to work on, and which level and layer a
 * sampler reads is up to the shader. */
static bool may_not_meet(const struct shader_write *write, const struct reading *reading) {
    if (reading->access)
        return reading->access->symbol == write->symbol;
    return write->region.kind == OBJECT_TEXTURE &&
           (write->region.start > reading->region.start || write->region.layer != EVERY_LAYER);
}

static void report_read(struct audit *audit, const struct shader_write *write,
                        const struct reading *reading) {
    bool is_doubtful = may_not_meet(write, reading),
         is_late = write->was_awaited || write->frame != audit->frame->number;
    struct phrase reader =
        reading->access
            ? phrase_place(audit, &reading->place)
            : phrase("%s", capture_signature(player_capture(audit->player), audit->call)->name);
    struct phrase cause =
        write->last_barrier
            ? phrase("The barrier in call %u lacks the bit for this use", write->last_barrier)
            : phrase("No glMemoryBarrier lies between");
    uint32_t number =
        report(audit,
               (struct report){FINDING_MISSING_BARRIER, reading->region.kind, reading->region.name,
                               KEY("barrier", program_at(&write->place),
                                   program_at(&reading->place), reading->bits),
                               write->place.call, .is_mild = is_doubtful || is_late},
               "%s %s %s, which %s wrote in call %u. %s, so a GPU may give the old "
               "contents%s. Call glMemoryBarrier(%s) before this call.",
               reader.text, reading->how,
               phrase_object(audit, reading->region.kind, reading->region.name).text,
               phrase_place(audit, &write->place).text, write->place.call, cause.text,
               is_doubtful ? ", if both reach the same part" : "", bit_name(reading->bits));
    const struct shader_place *place =
        is_in_dispatch(&reading->place) ? &reading->place : &write->place;
    if (is_in_dispatch(place))
        report_locate(audit, number, place, json_pack("{s:[i,i,i]}", "invocation", 0, 0, 0));
}

static void check_read(struct audit *audit, struct reading reading) {
    EACH_OF (const struct shader_write, write, audit->shader_writes) {
        if (write->context == audit_context(audit) && !(write->passed & reading.bits) &&
            regions_overlap(&write->region, &reading.region) &&
            !is_harmless(audit, write, &reading))
            report_read(audit, write, &reading);
    }
}

static void forget_where(struct audit *audit, const struct region *region,
                         bool (*reaches)(const struct region *, const struct region *)) {
    size_t kept = 0;
    EACH_OF (const struct shader_write, write, audit->shader_writes) {
        if (write->passed != GL_ALL_BARRIER_BITS && !reaches(region, &write->region))
            ARRAY_OF(struct shader_write, audit->shader_writes)[kept++] = *write;
    }
    audit->shader_writes.size = kept * sizeof(struct shader_write);
}

static void forget(struct audit *audit, struct region region) {
    forget_where(audit, &region, regions_overlap);
}

/* All that an action reads without its shaders' text telling. `draw` is NULL for a dispatch. */
static void check_use(struct audit *audit, const struct call *call, const struct use *use,
                      const struct audited_draw *draw) {
    struct reading reading = {0};
    if (use->role == USE_SAMPLED) {
        reading =
            (struct reading){region_sampled(use), GL_TEXTURE_FETCH_BARRIER_BIT, .how = "samples"};
    } else if (use->role == USE_VERTICES && draw) {
        reading =
            (struct reading){region_of_vertices(use, draw), GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT,
                             .how = "takes vertices from"};
    } else if (use->role == USE_INDICES) {
        reading = (struct reading){region_of_indices(use, call), GL_ELEMENT_ARRAY_BARRIER_BIT,
                                   .how = "takes indices from"};
    } else if (use->role == USE_INDIRECT) {
        reading = (struct reading){
            region_of_bytes(use->name, call_named_integer(call, "indirect", 0), draw ? 16 : 12),
            GL_COMMAND_BARRIER_BIT, .how = "takes its counts from"};
    } else if (use->role == USE_UNIFORM_BLOCK) {
        struct indexed_buffer bound = indexed_buffer_get(GL_UNIFORM_BUFFER, use->unit);
        reading = (struct reading){region_of_bytes(use->name, bound.start, bound.size),
                                   GL_UNIFORM_BARRIER_BIT, .how = "takes uniforms from"};
    } else if (use->role == USE_DRAWN) {
        reading = (struct reading){region_attached(use, GL_DRAW_FRAMEBUFFER),
                                   GL_FRAMEBUFFER_BARRIER_BIT, .how = "draws over"};
    }
    if (reading.bits)
        check_read(audit, reading);
}

static void note_write(struct audit *audit, const struct shaders *shaders,
                       const struct access *access) {
    struct bytes *writes = &audit->shader_writes;
    struct shader_write write = {region_accessed(access),
                                 {audit->call, shaders, access->stage, access->write_line},
                                 access->symbol,
                                 (uint32_t)audit_context(audit),
                                 audit->frame->number,
                                 .is_atomic = access->is_atomic,
                                 .is_coherent = access->is_coherent};
    forget_where(audit, &write.region, region_covers);
    if (ARRAY_COUNT(struct shader_write, *writes) == MAX_WRITES)
        forget(audit, ARRAY_OF(struct shader_write, *writes)->region);
    if (write.region.start < write.region.end)
        bytes_append(writes, &write, sizeof write);
    audit->is_out_of_memory |= writes->failed;
}

static void check_access(struct audit *audit, const struct shaders *shaders,
                         const struct access *access) {
    GLbitfield bit = access->role == USE_IMAGE     ? GL_SHADER_IMAGE_ACCESS_BARRIER_BIT
                     : access->role == USE_STORAGE ? GL_SHADER_STORAGE_BARRIER_BIT
                                                   : GL_ATOMIC_COUNTER_BARRIER_BIT;
    struct phrase how = phrase("reads \"%s\" from", access->symbol->name->text);
    check_read(audit, (struct reading){region_accessed(access),
                                       bit,
                                       how.text,
                                       access,
                                       {audit->call, shaders, access->stage, access->read_line}});
}

static void follow_action(struct audit *audit, const struct action *action,
                          const struct audited_draw *draw) {
    struct bytes accesses = {0};
    if (!audit->shader_writes.size && !action->traits.stores)
        return;
    uses_collect(action->call, &audit->scratch);
    EACH_OF (const struct use, use, audit->scratch)
        check_use(audit, action->call, use, draw);
    accesses_collect(action->shaders, &accesses);
    EACH_OF (const struct access, access, accesses) {
        if (access->read_line)
            check_access(audit, action->shaders, access);
    }
    EACH_OF (const struct access, access, accesses) {
        if (access->write_line)
            note_write(audit, action->shaders, access);
    }
    bytes_finish(&accesses);
    gl_take_error();
}

static void before_draw(struct audit *audit, struct audited_draw *draw) {
    if (draw->count && draw->instances)
        follow_action(audit, &draw->action, draw);
}

static void before_dispatch(struct audit *audit, const struct action *action) {
    follow_action(audit, action, NULL);
}

static void pass_barrier(struct audit *audit, const struct effect *effect) {
    bool is_by_region = effect->call->info->canonical == CALL_glMemoryBarrierByRegion;
    EACH_OF (struct shader_write, write, audit->shader_writes) {
        if (write->context != audit_context(audit) || !effect->key ||
            (is_by_region && is_in_dispatch(&write->place)))
            continue;
        write->passed |= effect->key;
        write->last_barrier = audit->call;
    }
    forget(audit, (struct region){0});
}

static bool maps_to_read(const struct effect *effect) {
    return effect->piece == PIECE_MAPPING && effect->verb == VERB_BEGINS &&
           (effect->key >= GL_READ_ONLY ? effect->key != GL_WRITE_ONLY
                                        : effect->key & GL_MAP_READ_BIT);
}

static void follow_effect(struct audit *audit, const struct effect *effect) {
    bool is_read = effect->verb == VERB_READS;
    if (effect->piece == PIECE_BARRIER)
        pass_barrier(audit, effect);
    if (effect->piece != PIECE_CONTENTS && effect->piece != PIECE_MIPMAPS && !maps_to_read(effect))
        return;
    struct region region = region_named(audit, effect);
    if (effect->piece == PIECE_CONTENTS && !is_read) {
        forget(audit, region);
        return;
    }
    /* The specification names no bit for making mipmaps, or for copying between images. */
    GLbitfield bits =
        region.kind != OBJECT_BUFFER ? GL_TEXTURE_UPDATE_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT |
                                           (is_read ? 0 : GL_TEXTURE_FETCH_BARRIER_BIT)
        : effect->owner.target == GL_PIXEL_UNPACK_BUFFER ? GL_PIXEL_BUFFER_BARRIER_BIT
                                                         : GL_BUFFER_UPDATE_BARRIER_BIT;
    check_read(audit, (struct reading){region, bits, .how = "reads"});
}

/* Clears, blits and reads of pixels. */
static void follow_attachments(struct audit *audit, const struct call *call) {
    uses_collect(call, &audit->scratch);
    EACH_OF (const struct use, use, audit->scratch) {
        if (use->role == USE_COPY_SOURCE && use->unit)
            check_read(audit, (struct reading){region_attached(use, GL_READ_FRAMEBUFFER),
                                               GL_FRAMEBUFFER_BARRIER_BIT, .how = "reads"});
        else if (use->role == USE_DRAWN)
            forget(audit, region_attached(use, GL_DRAW_FRAMEBUFFER));
    }
}

static void before_call(struct audit *audit, const struct call *call) {
    const struct stored_call *stored = capture_call(player_capture(audit->player), audit->call);
    uint32_t flags = call->info->flags;
    if (!audit->shader_writes.size || stored->is_own || stored->error ||
        flags & (CALL_DRAW | CALL_MULTI_DRAW | CALL_DISPATCH))
        return;
    if (flags & CALL_USES_FRAMEBUFFER)
        follow_attachments(audit, call);
    EACH_EFFECT (effect, call)
        follow_effect(audit, &effect);
    struct reference gone;
    for (size_t i = 0; flags & CALL_DELETES && call_life_name(call, i, &gone); i++)
        forget(audit, region_whole(gone.kind, audit_host_name(audit, gone)));
    EACH_OF (struct shader_write, write, audit->shader_writes)
        write->was_awaited |= (flags & CALL_WAITS) != 0;
}

const struct family barriers_family = {
    .before_call = before_call, .before_draw = before_draw, .before_dispatch = before_dispatch};
