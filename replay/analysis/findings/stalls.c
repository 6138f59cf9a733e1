/* Calls that make the CPU wait for the GPU or for the compiler. */
#include "core/gl/uses.h"
#include "replay/analysis/findings/audit.h"

static void report_stall(struct audit *audit, const struct call *call,
                         const char *what_and_remedy) {
    report(audit,
           (struct report){FINDING_STALL, .variant = call->info->canonical, .blame = audit->call},
           "%s waits %s.", call->info->name, what_and_remedy);
}

static uint64_t use_key(struct audit *audit, GLuint buffer) {
    return KEY("drawn from", audit_object(audit, OBJECT_BUFFER, buffer));
}

static void check_map(struct audit *audit, const struct call *call, GLuint buffer,
                      GLbitfield access) {
    if (access & (GL_MAP_UNSYNCHRONIZED_BIT | GL_MAP_INVALIDATE_BUFFER_BIT |
                  GL_MAP_INVALIDATE_RANGE_BIT) ||
        map_get(&audit->notes, use_key(audit, buffer)) <=
            later_call(audit->frame->first_call,
                       (uint32_t)map_get(&audit->notes, KEY("waited", 0))))
        return;
    report(audit, (struct report){FINDING_STALL, OBJECT_BUFFER, buffer, .blame = audit->call},
           "%s waits for the GPU to finish with %s, which this frame has used. %s.",
           call->info->name, phrase_object(audit, OBJECT_BUFFER, buffer).text,
           access & GL_MAP_READ_BIT
               ? "Read it a frame or two later, behind a fence"
               : "Map it with GL_MAP_INVALIDATE_BUFFER_BIT, or take turns among several buffers");
}

static void note_use(struct audit *audit, GLint buffer) {
    if (buffer)
        map_put(&audit->notes, use_key(audit, (GLuint)buffer), audit->call);
}

static void check_query(struct audit *audit, const struct call *call) {
    uint64_t key = KEY("query begun", audit_context(audit), call->args[0].u);
    if (call->args[1].u == GL_QUERY_RESULT &&
        map_get(&audit->notes, key) > audit->frame->first_call)
        report_stall(audit, call,
                     "for the result of a query from this same frame. Ask a frame later, once "
                     "GL_QUERY_RESULT_AVAILABLE is true");
    map_put(&audit->notes, key, 0);
}

static void after_call(struct audit *audit, const struct call *call) {
    EACH_EFFECT (effect, call) {
        if (effect.owner.kind == OBJECT_BUFFER && effect.piece == PIECE_SIZE)
            map_put(&audit->notes, use_key(audit, audit_host_name(audit, effect.owner)), 0);
        else if (effect.piece == PIECE_MAPPING && effect.verb == VERB_BEGINS)
            check_map(audit, call, audit_host_name(audit, effect.owner), effect.key);
    }
    switch (call->info->canonical) {
    case CALL_glFinish:
        map_put(&audit->notes, KEY("waited", 0), audit->call);
        if (!audit_frames_end_at(audit, "finish"))
            report_stall(audit, call,
                         "until the GPU is idle, so that CPU and GPU take turns. Leave it out, or "
                         "use a fence");
        break;
    case CALL_glReadPixels:
    case CALL_glReadnPixels:
        note_use(audit, gl_integer(GL_PIXEL_PACK_BUFFER_BINDING));
        if (!gl_integer(GL_PIXEL_PACK_BUFFER_BINDING))
            report_stall(audit, call,
                         "until the GPU has drawn everything before it. Read into a "
                         "GL_PIXEL_PACK_BUFFER, and map that a frame later");
        break;
    case CALL_glClientWaitSync:
        map_put(&audit->notes, KEY("waited", 0), audit->call);
        if (call->args[2].u && call->result.u != GL_ALREADY_SIGNALED)
            report_stall(audit, call,
                         "for a fence that the GPU had not reached. Wait later, or keep more "
                         "frames in flight");
        break;
    case CALL_glBeginQuery:
        map_put(&audit->notes, KEY("query begun", audit_context(audit), call->args[1].u),
                audit->call);
        break;
    case CALL_glGetQueryObjectuiv:
    case CALL_glGetQueryObjectivEXT:
    case CALL_glGetQueryObjecti64vEXT:
    case CALL_glGetQueryObjectui64vEXT:
        check_query(audit, call);
        break;
    case CALL_glCompileShader:
    case CALL_glLinkProgram:
    case CALL_glCreateShaderProgramv:
        /* Frame 0 holds the program's start-up. */
        if (audit->frame->number)
            report(audit, (struct report){FINDING_COMPILE_IN_FRAME, .blame = audit->call},
                   "shaders are compiled or linked inside a frame, which can take longer than the "
                   "frame. Build them at start-up, or on another thread.");
        break;
    default:
        break;
    }
}

static void before_draw(struct audit *audit, struct audited_draw *draw) {
    for (size_t i = 0; draw->vertex && i < ARRAY_COUNT(struct variable, draw->vertex->attributes);
         i++) {
        GLuint location = (GLuint)ARRAY_OF(struct variable, draw->vertex->attributes)[i].location;
        if (gl_attribute_parameter(location, GL_VERTEX_ATTRIB_ARRAY_ENABLED))
            note_use(audit,
                     gl_attribute_parameter(location, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING));
    }
    if (call_arg_index(draw->action.call->info, "type") >= 0)
        note_use(audit, gl_integer(GL_ELEMENT_ARRAY_BUFFER_BINDING));
}

const struct family stalls_family = {.after_call = after_call, .before_draw = before_draw};
