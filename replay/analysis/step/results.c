#include "replay/analysis/step/results.h"
#include "core/gl/bindings.h"
#include "core/gl/texture_state.h"
#include "core/gl/uses.h"
#include "replay/player/names.h"
#include <math.h>

struct content {
    const struct use *use; /* NULL for the picture */
    GLenum format, type;   /* 0 for a buffer */
    struct bytes data;
};

static void forget(struct bytes *contents) {
    EACH_OF (struct content, content, *contents)
        bytes_finish(&content->data);
    bytes_finish(contents);
}

static void read_buffer(GLuint name, struct content *content) {
    gl.BindBuffer(GL_COPY_READ_BUFFER, name);
    buffer_read(GL_COPY_READ_BUFFER, 0,
                (size_t)gl_buffer_parameter(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE), &content->data);
}

static void read_layers(struct results *results, struct image image, struct content *content) {
    struct bytes layer = {0};
    content->format = image.format;
    content->type = image.type;
    for (; image.layer < image.layers && image_read(&results->reader, &image, &layer);
         image.layer++)
        bytes_append(&content->data, layer.data, layer.size);
    bytes_finish(&layer);
}

/* The redraw has bound copies in place of the program's own. False if it cannot be written. */
static bool read_storage(struct results *results, struct content *content) {
    const struct use *use = content->use;
    struct image image;
    if (use->role == USE_STORAGE || use->role == USE_COUNTERS) {
        GLenum target =
            use->role == USE_STORAGE ? GL_SHADER_STORAGE_BUFFER : GL_ATOMIC_COUNTER_BUFFER;
        read_buffer(indexed_buffer_get(target, use->unit).name, content);
        return true;
    }
    if (use->role != USE_IMAGE)
        return false;
    struct image_unit unit = image_unit_get(use->unit);
    const struct texture_target *target = unit.name ? texture_bind(unit.name) : NULL;
    if (!target || unit.access == GL_READ_ONLY)
        return false;
    if (target->target == GL_TEXTURE_BUFFER)
        read_buffer(texture_storage_get(GL_TEXTURE_BUFFER).buffer.name, content);
    else if (image_describe_texture(&image, target->target, unit.name, unit.level, 0))
        read_layers(results, image, content);
    return true;
}

static void clear_picture(const struct image *picture) {
    const union texel zeros = {.u = {0}};
    enum texel_class class = pixel_class(picture->format, picture->type);
    if (class == TEXEL_FLOAT)
        gl.ClearBufferfv(GL_COLOR, 0, zeros.f);
    else if (class == TEXEL_INT)
        gl.ClearBufferiv(GL_COLOR, 0, zeros.i);
    else
        gl.ClearBufferuiv(GL_COLOR, 0, zeros.u);
}

static void run_and_read(void *data) {
    struct results *results = data;
    struct bindings bindings;
    struct content content = {0};
    forget(&results->latest);
    if (results->picture.name)
        clear_picture(&results->picture);
    results->action->run(results->action->call);
    if ((results->has_failed = gl_take_error()))
        return;
    gl_await_stores();
    bindings_enter(&bindings);
    if (results->picture.name) {
        read_layers(results, results->picture, &content);
        bytes_append(&results->latest, &content, sizeof content);
    }
    EACH_OF (const struct use, use, results->uses) {
        content = (struct content){.use = use};
        if (read_storage(results, &content))
            bytes_append(&results->latest, &content, sizeof content);
    }
    bindings_leave(&bindings);
    gl_take_error();
}

static void make_picture(struct results *results, const struct probe *probe) {
    const struct image *target = &probe->history.view.planes[PLANE_COLOR];
    enum texel_class class =
        target->width ? pixel_class(target->format, target->type) : TEXEL_FLOAT;
    struct bindings bindings;
    GLuint texture;
    bindings_enter(&bindings);
    gl.GenTextures(1, &texture);
    gl.BindTexture(GL_TEXTURE_2D, texture);
    gl.TexStorage2D(GL_TEXTURE_2D, 1,
                    class == TEXEL_FLOAT ? GL_RGBA8
                    : class == TEXEL_INT ? GL_RGBA8I
                                         : GL_RGBA8UI,
                    probe->width, probe->height);
    image_describe_texture(&results->picture, GL_TEXTURE_2D, texture, 0, 0);
    gl.GenFramebuffers(1, &results->framebuffer);
    gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, results->framebuffer);
    image_attach(&results->picture, GL_DRAW_FRAMEBUFFER);
    bindings_leave(&bindings);
}

/* Otherwise its picture is undefined. */
static bool makes_colors(const struct action *action) {
    const struct shaders *shaders = action->shaders;
    bool has_output = action->fragment_stage != STAGE_SHADER;
    for (int i = 0; i < shaders->text.count; i++) {
        if (shaders->sources[i].stage != GL_FRAGMENT_SHADER)
            continue;
        has_output |= source_find(&shaders->sources[i], "gl_FragColor gl_FragData") != NULL;
        EACH_SYMBOL (symbol, shaders->syntaxes[i])
            has_output |= symbol->kind == SYMBOL_GLOBAL &&
                          word_is_among(symbol->declaration.storage, "out inout");
    }
    return has_output;
}

void results_init(struct results *results, const struct probe *probe) {
    const struct action *action = &probe->action;
    *results = (struct results){.action = action};
    if (probe->stage != GL_COMPUTE_SHADER && makes_colors(action) &&
        !action->rules.is_on[RULE_RASTERIZER_DISCARD] && !action->traits.has_views &&
        probe->width && probe->height)
        make_picture(results, probe);
    /* What fragments store can depend on their order, and is not this stage's doing. */
    if (action->traits.stores_per_vertex)
        uses_collect(action->call, &results->uses);
    results->how = (struct redraw){RULES_FROM(RULE_CULLING), .framebuffer = results->framebuffer,
                                   .draw = run_and_read, .data = results};
}

/* A word of a buffer can be anything, so only those that look like floats get any slack. */
static bool are_words_near(const uint8_t *left, const uint8_t *right) {
    float a, b;
    memcpy(&a, left, sizeof a);
    memcpy(&b, right, sizeof b);
    return fabsf(a) > 1e-20f && isfinite(a) && fabsf(a - b) <= 1e-4f * fabsf(a);
}

static bool are_texels_near(const struct content *content, const uint8_t *left,
                            const uint8_t *right) {
    union texel a, b;
    float step = content->type == GL_UNSIGNED_BYTE ? 1.01f / 255
                 : content->type == GL_BYTE        ? 1.01f / 127
                                                   : 0;
    bool is_near = pixel_class(content->format, content->type) == TEXEL_FLOAT;
    pixel_unpack(content->format, content->type, left, 1, &a);
    pixel_unpack(content->format, content->type, right, 1, &b);
    for (int i = 0; i < 4; i++)
        is_near &= probe_is_near(a.f[i], b.f[i]) || fabsf(a.f[i] - b.f[i]) <= step;
    return is_near;
}

/* Positions that are rounded another way can move the edges of a picture's triangles. */
static bool differs(const struct content *a, const struct content *b) {
    static const uint8_t blank[4];
    size_t size = a->format ? pixel_size(a->format, a->type) : 4, differing = 0, covered = 0;
    if (a->data.size != b->data.size)
        return true;
    if (!a->data.size || memcmp(a->data.data, b->data.data, a->data.size) == 0)
        return false;
    for (size_t at = 0; size && at + size <= a->data.size; at += size) {
        const uint8_t *left = a->data.data + at, *right = b->data.data + at;
        covered += !a->use && memcmp(left, blank, sizeof blank) != 0;
        differing += memcmp(left, right, size) != 0 &&
                     !(a->format ? are_texels_near(a, left, right) : are_words_near(left, right));
    }
    return differing > covered / 200;
}

/* Takes the latest contents, runs the action as it is, and compares. NULL if they are alike. */
static const struct content *run_plain(struct results *results, bool *has_run) {
    struct bytes earlier = results->latest;
    const struct content *found = NULL;
    results->latest = (struct bytes){0};
    *has_run = redraw(results->action, &results->how) && !results->has_failed &&
               earlier.size == results->latest.size;
    for (size_t i = ARRAY_COUNT(struct content, earlier); *has_run && i--;) {
        const struct content *plain = &ARRAY_OF(struct content, results->latest)[i];
        found = differs(plain, &ARRAY_OF(struct content, earlier)[i]) ? plain : found;
    }
    forget(&earlier);
    return found;
}

void results_check(struct results *results, struct self_check *check) {
    bool has_run;
    const struct content *found = run_plain(results, &has_run);
    if (!has_run)
        self_check_add(check, CHECK_UNCHECKED, "the plain draw cannot be run by itself");
    if (!found)
        return;
    const struct use *use = found->use;
    if (run_plain(results, &has_run))
        self_check_add(check, CHECK_UNCHECKED,
                       "its results change from one plain run to the next, so they depend on the "
                       "order of its invocations");
    else if (use)
        self_check_add(check, CHECK_FAILED,
                       "without the logging, it leaves other values in %s %u; a race, or reading "
                       "what was never written, can cause that",
                       object_kind_name(use->kind),
                       names_in_capture(results->action->player, use->kind, use->name));
    else
        self_check_add(check, CHECK_FAILED, "without the logging, the draw makes another picture");
}

void results_finish(struct results *results) {
    gl.DeleteFramebuffers(1, &results->framebuffer);
    gl.DeleteTextures(1, &results->picture.name);
    image_reader_finish(&results->reader);
    forget(&results->latest);
    bytes_finish(&results->uses);
}
