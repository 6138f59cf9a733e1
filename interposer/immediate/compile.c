/* Keeps the calls between glNewList and glEndList, with the data that they take in. */
#include "core/api/upload.h"
#include "core/api/call_size.h"
#include "core/api/named_calls.h"
#include "core/gl/quirks.h"
#include "interposer/common/loader.h"
#include "interposer/immediate/immediate.h"
#include "interposer/immediate/parts.h"
#include "interposer/record/invoke.h"
#include "interposer/record/recorder.h"
#include "interposer/record/unsupported.h"

static struct open_list *open_list(void) {
    return this_thread.context->list;
}

/* A list that is set aside has no copy in the driver, so it holds what the driver would. */
static bool has_room(size_t size) {
    struct open_list *list = open_list();
    if (!list->is_set_aside && size > LISTS_BOUND - list->calls.size) {
        list->traits |= LIST_IS_LOST;
        list->first_element = 0;
        bytes_finish(&list->calls);
    }
    return !(list->traits & LIST_IS_LOST) && size <= CALL_MAX_DATA;
}

static void append(const struct call *call) {
    size_t size = CALL_MAX_ARGS * (sizeof(union value) + MAX_VARINT);
    for (int i = 0; i < call->info->arg_count; i++)
        size += call->sizes[i] == NO_DATA ? 0 : call->sizes[i];
    if (has_room(size))
        lists_append(&open_list()->calls, call);
}

static void append_number(enum call_id id, uint64_t number) {
    append(&(struct call){&call_table[id], .args = {{number}}, .sizes = {NO_DATA}});
}

struct drawing {
    struct element_sink sink;
    GLenum mode;
    struct block_writer writer;
};

static void add_to_draw(struct element_sink *sink, const struct call *call) {
    struct block_writer *writer = &((struct drawing *)sink)->writer;
    if (has_room(writer->data.size))
        block_add(writer, call);
}

static void end_draw(struct element_sink *sink) {
    struct drawing *drawing = (struct drawing *)sink;
    struct call block = block_call(&drawing->writer, drawing->mode, open_list()->name);
    if (drawing->writer.data.failed)
        open_list()->traits |= LIST_IS_PARTIAL;
    else if (drawing->writer.vertices)
        append(&block);
    block_restart(&drawing->writer);
}

static void keep_draw(const struct call *draw) {
    struct drawing drawing = {{add_to_draw, end_draw}, .mode = (GLenum)draw->args[0].u};
    if (is_primitive_mode(drawing.mode) && !elements_of_draw(draw, &drawing.sink))
        open_list()->traits |= LIST_IS_PARTIAL;
    end_draw(&drawing.sink);
    bytes_finish(&drawing.writer.data);
}

static void add_element(struct element_sink *sink, const struct call *call) {
    (void)sink;
    append(call);
}

static void restart_block(struct element_sink *sink) {
    (void)sink;
    append_number(CALL_glEnd, 0);
    append_number(CALL_glBegin, open_list()->block_mode);
}

/* That is put off until the block ends, since under GL_COMPILE_AND_EXECUTE no query is allowed. */
static void resolve_elements(void) {
    struct open_list *list = open_list();
    struct element_sink sink = {add_element, restart_block};
    struct bytes rest = {0};
    struct unpacked_call item;
    const struct call *call = &item.call;
    int64_t first = INT64_MAX, last = -1, restart = vertex_restart_index(0);
    size_t start = list->first_element - 1;
    list->first_element = 0;
    if (list->calls.size <= start)
        return;
    bytes_append(&rest, list->calls.data + start, list->calls.size - start);
    list->calls.size = start;
    const struct cursor all = {rest.data, rest.data + rest.size, rest.failed};
    for (struct cursor in = all; lists_take(&in, &item);) {
        int64_t index = call->info->canonical == CALL_glArrayElement ? call->args[0].i : -1;
        first = index >= 0 && index != restart && index < first ? index : first;
        last = index != restart && index > last ? index : last;
    }
    struct elements *elements = rest.failed ? NULL : elements_open(first, last, restart);
    list->traits |= elements ? 0 : LIST_IS_PARTIAL;
    for (struct cursor in = all; lists_take(&in, &item);) {
        if (call->info->canonical != CALL_glArrayElement)
            append(call);
        else if (elements)
            elements_give(elements, call->args[0].i, &sink);
    }
    elements_close(elements);
    bytes_finish(&rest);
}

/* Skipped pixels would take the room that lists have. */
static void append_pixels(struct call *call, int index) {
    struct bytes tight = {0};
    struct upload upload;
    bool is_tight = call->args[index].p && upload_argument(call->info) == index &&
                    upload_plan(&upload, call, index) && upload.is_tight &&
                    bytes_resize(&tight, upload.to.total);
    if (is_tight) {
        upload_copy(&upload, 0, tight.size, tight.data);
        call->args[index].p = tight.data;
        call->sizes[index] = tight.size;
    }
    unpack_keep(&open_list()->calls, is_tight);
    append(call);
    bytes_finish(&tight);
}

static void keep_with_pixels(struct call *call, int index) {
    struct bytes copy = {0};
    bool is_offset = call_arg_is_offset(call, index);
    call->sizes[index] = is_offset || call->args[index].p ? call_arg_size(call, index) : NO_DATA;
    if (is_offset && !read_bound_buffer(GL_PIXEL_UNPACK_BUFFER, call->args[index].i,
                                        call->sizes[index], &copy)) {
        open_list()->traits |= LIST_IS_PARTIAL;
    } else if (has_room(UNPACK_NAME_COUNT * sizeof(struct call))) {
        call->args[index].p = is_offset ? copy.data : call->args[index].p;
        append_pixels(call, index);
    }
    bytes_finish(&copy);
}

static void follow_traits(const struct call *call) {
    struct open_list *list = open_list();
    const struct hook *hook = invoke_hooks[call->info->canonical];
    enum call_id id = call->info->canonical;
    if (hook && (!hook->is_needed || hook->is_needed()))
        list->traits |= LIST_IS_LIVELY;
    if (calls_lists(call) || id == CALL_glListBase)
        list->traits |= LIST_CALLS_LISTS;
    if (id == CALL_glArrayElement && !list->first_element)
        list->first_element = list->calls.size + 1;
    if (id == CALL_glEnd) {
        list->traits |= list->is_in_block ? 0 : LIST_IS_LIVELY;
        list->is_in_block = false;
    } else if (id == CALL_glBegin && !list->is_in_block && is_primitive_mode(call->args[0].u)) {
        list->is_in_block = true;
        list->block_mode = (GLenum)call->args[0].u;
    }
}

static bool draws_arrays(const struct call *call) {
    return call->info->flags & (CALL_DRAW | CALL_MULTI_DRAW) &&
           call_arg_index(call->info, "count") >= 0;
}

static void keep(const struct call *original) {
    const struct call_info *info = original->info;
    struct call call;
    call.info = info;
    memcpy(call.args, original->args, (size_t)info->arg_count * sizeof *call.args);
    bool is_allowed_in_block =
        info->flags & CALL_IN_BLOCK || info->id == CALL_glEnd || calls_lists(&call);
    /* It only raises an error, and its data could not be measured. */
    if (!is_allowed_in_block && (open_list()->is_in_block || this_thread.context->is_in_block))
        return;
    follow_traits(&call);
    int pixels = is_allowed_in_block ? -1 : unpack_argument(info);
    struct call draw;
    if (open_list()->traits & LIST_IS_LOST)
        return;
    if (info->flags & CALL_DRAW) {
        keep_draw(&call);
    } else if (draws_arrays(&call)) {
        for (int64_t i = 0; draw_split_multi(&call, i, &draw); i++)
            keep_draw(&draw);
    } else {
        packed_measure(&call);
        if (info->id == CALL_glCallLists && call.sizes[2] != NO_DATA)
            call.sizes[2] *= lists_name_size((GLenum)call.args[1].u);
        if (pixels >= 0)
            keep_with_pixels(&call, pixels);
        else
            append(&call);
    }
}

/* A question about a texture that would fit is answered at once. */
static bool asks_of_proxy(const struct call *call) {
    const char *target = unpack_argument(call->info) < 0
                             ? NULL
                             : enum_name(NULL, (GLenum)call_named_integer(call, "target", 0));
    return target && strncmp(target, "GL_PROXY_", strlen("GL_PROXY_")) == 0;
}

static void record_list_call(struct call *call, bool may_record) {
    if (may_record && session.is_recording) {
        GLenum error = quiet_collect_error();
        recorder_announce();
        record_made(call, error);
    }
}

static void end_list(struct call *call) {
    struct open_list *list = open_list();
    if (list->is_set_aside)
        reissue_calls(list->name, list->calls.data, list->calls.size);
    make_bare(call);
    session_lock();
    if (session.channel) {
        lists_define(list->name, list->traits | (list->is_in_block ? LIST_IS_LIVELY : 0),
                     &list->calls);
        unsteady_follow_definition(list->name);
    }
    lists_close();
    record_list_call(call, true);
    session_unlock();
}

/* With no list open in the driver, glEndList raises the error that this must. */
static void refuse_new_list(struct call *call) {
    if (open_list()->is_set_aside)
        gl.EndList();
    else
        make_bare(call);
    session_lock();
    record_list_call(call, may_make_own_calls());
    session_unlock();
}

/* Such a call is recorded between bindings that no one can know for the middle of a list, so it is
 * not kept. Only those of EXT_direct_state_access are compiled; the rest bind at once. */
static void meet_named_call(const struct call_info *info) {
    bool is_compiled = strcmp(info->name + strlen(info->name) - strlen("EXT"), "EXT") == 0 &&
                       !(call_table[named_calls[info->id].twin].flags & CALL_UNLISTED);
    session_lock();
    if (is_compiled)
        open_list()->traits |= LIST_IS_PARTIAL;
    else
        reissue_set_aside();
    session_unlock();
}

/* Mesa draws an executed list's blocks only at the next call that it compiles, so one that it does
 * not compile would overtake them. This one calls nothing, and stays in the list. */
static void draw_held_blocks(void) {
    struct call nothing = {&call_table[CALL_glCallLists], .args = {{0}, {GL_BYTE}},
                           .sizes = {NO_DATA, NO_DATA, NO_DATA}};
    open_list()->may_hold_back = false;
    if (open_list()->is_set_aside)
        return;
    append(&nothing);
    make_bare(&nothing);
}

static bool may_overtake(const struct call_info *info) {
    return info->flags & CALL_WINDOW_SYSTEM ||
           (info->flags & (CALL_UNLISTED | CALL_NOT_REPLAYED)) == CALL_UNLISTED;
}

static bool driver_only_compiles(const struct call_info *info) {
    return info->canonical == CALL_glColorMaski && quirk_is_present(QUIRK_EXECUTES_NO_COLOR_MASK);
}

/* The driver's function for each call that immediate_compile_quickly may take, once it has been
 * made. */
static _Atomic api_function quick_functions[CALL_COUNT];

bool immediate_compile_quickly(struct call *call) {
    const struct context *context = this_thread.context;
    struct open_list *list = context->list;
    api_function real =
        atomic_load_explicit(&quick_functions[call->info->id], memory_order_relaxed);
    if (!real || !list || list->mode != GL_COMPILE || list->is_set_aside || list->first_element ||
        list->traits & LIST_IS_LOST || list->calls.size > LISTS_BOUND - sizeof *call ||
        context->is_in_block)
        return false;
    packed_measure(call);
    lists_append(&list->calls, call);
    call->info->invoke(real, call);
    return true;
}

bool compile_take(struct call *call) {
    struct open_list *list = open_list();
    const struct call_info *info = call->info;
    bool is_in_block = this_thread.context->is_in_block;
    if (list->first_element && !is_in_block && !(info->flags & CALL_IN_BLOCK))
        resolve_elements();
    /* What compiling has raised must not count against a call that is recorded. */
    if (session.is_recording && info->flags & CALL_UNLISTED && info->id != CALL_glEndList)
        quiet_collect_error();
    if (!is_in_block && (info->id == CALL_glEndList || info->id == CALL_glNewList)) {
        (info->id == CALL_glEndList ? end_list : refuse_new_list)(call);
        return true;
    }
    if (list->may_hold_back && !is_in_block && may_overtake(info))
        draw_held_blocks();
    if (named_calls[info->id].is_named) {
        meet_named_call(info);
        return false;
    }
    /* There is no telling whether the driver takes such a call into the list. */
    if (info->flags & CALL_UNSUPPORTED)
        list->traits |= LIST_IS_PARTIAL;
    if (info->flags & (CALL_UNLISTED | CALL_UNSUPPORTED | CALL_WINDOW_SYSTEM) ||
        (!(info->flags & CALL_IN_BLOCK) && asks_of_proxy(call))) {
        unsupported_note_call(info);
        return false;
    }
    size_t kept = list->calls.size;
    keep(call);
    if (info->flags & CALL_IN_BLOCK && info->canonical != CALL_glArrayElement &&
        !invoke_hooks[info->canonical])
        quick_functions[info->id] = loader_real(info->id);
    /* It is recorded as an array draw, which a driver may draw otherwise than a compiled one. */
    if (list->mode != GL_COMPILE && (session.is_recording || list->is_set_aside) &&
        draws_arrays(call) && !list->is_in_block && !is_in_block) {
        session_lock();
        reissue_set_aside();
        session_unlock();
        if (reissue_draw_as_blocks(kept))
            return true;
    }
    bool is_only_compiled =
        list->mode == GL_COMPILE || (!is_in_block && driver_only_compiles(info));
    if (is_only_compiled && !list->is_set_aside)
        make_bare(call);
    return is_only_compiled;
}

static void answer_for_driver(const struct call *call) {
    enum call_id id = call->info->canonical;
    if ((id != CALL_glGetIntegerv && id != CALL_glGetInteger64v && id != CALL_glGetFloatv &&
         id != CALL_glGetDoublev && id != CALL_glGetBooleanv) ||
        (call->args[0].u != GL_LIST_INDEX && call->args[0].u != GL_LIST_MODE) || !call->args[1].p)
        return;
    union value answer = {call->args[0].u == GL_LIST_INDEX ? open_list()->name : open_list()->mode};
    if (id == CALL_glGetFloatv)
        answer.f = (float)answer.u;
    else if (id == CALL_glGetDoublev)
        answer.d = (double)answer.u;
    else if (id == CALL_glGetBooleanv)
        answer.u = GL_TRUE;
    memcpy(call->args[1].p, &answer, call->info->args[1].element_size);
}

static void follow_names(const struct call *call) {
    const union value *args = call->args;
    if (call->info->id == CALL_glDeleteLists)
        lists_delete((GLuint)args[0].u, args[1].i);
    for (int64_t i = 0; call->info->id == CALL_glXUseXFont && !open_list() && i < args[2].i; i++)
        lists_define((GLuint)(args[3].i + i), LIST_IS_GLYPH, &(struct bytes){0});
    if (call->info->id == CALL_glNewList && !open_list() && args[0].u &&
        (args[1].u == GL_COMPILE || args[1].u == GL_COMPILE_AND_EXECUTE) &&
        lists_open((GLuint)args[0].u, (GLenum)args[1].u))
        this_thread.context->set_list_aside = reissue_set_aside;
}

void compile_follow(struct call *call) {
    const struct open_list *list = open_list();
    if (this_thread.context->is_in_block)
        return;
    if (list && list->first_element && !list->is_in_block)
        resolve_elements();
    if (list && list->is_set_aside)
        answer_for_driver(call);
    if (session.channel && (!list || call->info->id == CALL_glDeleteLists)) {
        session_lock();
        follow_names(call);
        session_unlock();
    }
}
