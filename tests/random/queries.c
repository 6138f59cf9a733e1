// What the program asks of GL: query objects, fences, state, debug groups and labels.
#include <stdio.h>

#include "operations.h"

static void toggle_query(void) {
    static const GLenum targets[LENGTH(current->queries)] = {
        GL_ANY_SAMPLES_PASSED, GL_PRIMITIVES_GENERATED, GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN};
    int index = random_below(LENGTH(targets));
    struct query *query = &current->queries[index];
    if (!query->name)
        glGenQueries(1, &query->name);
    if (query->active)
        glEndQuery(targets[index]);
    else
        glBeginQuery(targets[index], query->name);
    query->active = !query->active;
}

static void read_queries(void) {
    for (int i = 0; i < LENGTH(current->queries); i++) {
        struct query *query = &current->queries[i];
        if (!query->name || query->active)
            continue;
        GLuint result = 0;
        glGetQueryObjectuiv(query->name, GL_QUERY_RESULT, &result);
        printf("  query %d: %u\n", i, result);
        if (random_chance(30)) {
            glDeleteQueries(1, &query->name);
            query->name = 0;
        }
    }
}

static void use_fence(void) {
    GLsync *fence = &current->fences[random_below(LENGTH(current->fences))];
    if (!*fence) {
        *fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    } else if (random_chance(30)) {
        glWaitSync(*fence, 0, GL_TIMEOUT_IGNORED);
    } else if (random_chance(60)) {
        // Whether it had to wait depends on timing, so that is not logged.
        GLenum status = glClientWaitSync(*fence, GL_SYNC_FLUSH_COMMANDS_BIT, 60000000000);
        printf("  signalled: %d\n",
               status == GL_ALREADY_SIGNALED || status == GL_CONDITION_SATISFIED);
    } else {
        glDeleteSync(*fence);
        *fence = NULL;
    }
}

static void change_debug_group(void) {
    if (current->debug_depth < 4 && (current->debug_depth == 0 || random_chance(50))) {
        char name[32];
        snprintf(name, sizeof(name), "group %d", random_below(100));
        glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, current->debug_depth++, -1, name);
    } else {
        glPopDebugGroup();
        current->debug_depth--;
    }
}

static void replace_label(void) {
    bool texture = random_chance(50);
    GLenum kind = texture ? GL_TEXTURE : GL_BUFFER;
    GLuint name = texture ? texture_pick()->name : buffer_pick(HOLDS_ANYTHING)->name;
    char label[32] = "";
    glGetObjectLabel(kind, name, sizeof(label), NULL, label);
    printf("  label was \"%s\"\n", label);
    snprintf(label, sizeof(label), "object %d", random_below(100));
    glObjectLabel(kind, name, -1, label);
}

static void log_state(void) {
    static const GLenum names[] = {
        GL_ACTIVE_TEXTURE,
        GL_VIEWPORT,
        GL_SCISSOR_BOX,
        GL_SCISSOR_TEST,
        GL_COLOR_WRITEMASK,
        GL_COLOR_CLEAR_VALUE,
        GL_BLEND,
        GL_BLEND_SRC_RGB,
        GL_BLEND_COLOR,
        GL_DEPTH_FUNC,
        GL_DEPTH_RANGE,
        GL_DEPTH_WRITEMASK,
        GL_STENCIL_BACK_FUNC,
        GL_RASTERIZER_DISCARD,
        GL_PACK_ALIGNMENT,
        GL_PACK_ROW_LENGTH,
        GL_UNPACK_ALIGNMENT,
        GL_UNPACK_SKIP_ROWS,
        GL_READ_BUFFER,
        GL_DRAW_BUFFER0,
        GL_TRANSFORM_FEEDBACK_ACTIVE,
        GL_TRANSFORM_FEEDBACK_PAUSED,
        GL_DEBUG_GROUP_STACK_DEPTH,
    };
    for (int i = 0; i < 4; i++) {
        GLenum name = names[random_below(LENGTH(names))];
        float values[4] = {0};
        glGetFloatv(name, values);
        printf("  0x%04x: %.9g %.9g %.9g %.9g\n", name, values[0], values[1], values[2], values[3]);
    }
}

// Names may differ under a debugger, so the log says only whether something is bound.
static void log_bindings(void) {
    static const GLenum names[] = {
        GL_CURRENT_PROGRAM,          GL_VERTEX_ARRAY_BINDING,      GL_ARRAY_BUFFER_BINDING,
        GL_COPY_READ_BUFFER_BINDING, GL_PIXEL_PACK_BUFFER_BINDING, GL_PIXEL_UNPACK_BUFFER_BINDING,
        GL_READ_FRAMEBUFFER_BINDING, GL_DRAW_FRAMEBUFFER_BINDING,  GL_RENDERBUFFER_BINDING,
        GL_TEXTURE_BINDING_2D,       GL_SAMPLER_BINDING,
    };
    fputs("  bound: ", stdout);
    for (int i = 0; i < LENGTH(names); i++) {
        GLint object = 0;
        glGetIntegerv(names[i], &object);
        putchar(object ? 'y' : 'n');
    }
    putchar('\n');
}

static void log_texture_parameters(void) {
    static const GLenum names[] = {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_BASE_LEVEL,
                                   GL_TEXTURE_MAX_LEVEL, GL_TEXTURE_SWIZZLE_R,
                                   GL_TEXTURE_COMPARE_MODE};
    GLenum target = texture_bind_anywhere(texture_pick());
    for (int i = 0; i < LENGTH(names); i++) {
        GLint value = 0;
        glGetTexParameteriv(target, names[i], &value);
        printf("  0x%04x: %d\n", names[i], value);
    }
}

static void flush_commands(void) {
    (random_chance(50) ? glFlush : glFinish)();
}

const struct operation query_operations[] = {
    OPERATION(14, toggle_query),  OPERATION(8, read_queries),
    OPERATION(10, use_fence),     OPERATION(8, change_debug_group),
    OPERATION(5, replace_label),  OPERATION(10, log_state),
    OPERATION(5, log_bindings),   OPERATION(4, log_texture_parameters),
    OPERATION(3, flush_commands), OPERATIONS_END,
};
