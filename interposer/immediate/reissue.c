/* An open list would take in jgfx's own calls, and GL has no way to pause one. So the driver's is
 * closed, and compiled afresh from the kept calls when the program closes its own. */
#include "core/gl/quirks.h"
#include "interposer/common/loader.h"
#include "interposer/immediate/parts.h"

static api_function find_real(const struct call_info *info) {
    return loader_real(info->id);
}

/* It must leave the current values as they are. */
static void reissue_array_draw(const struct call *block) {
    if (block_play_as_arrays(block))
        return;
    gl.PushAttrib(GL_CURRENT_BIT);
    block_play(block, find_real);
    gl.PopAttrib();
}

void reissue_calls(GLuint name, const uint8_t *calls, size_t size) {
    struct unpacker unpacker = {0};
    struct unpacked_call item;
    gl.NewList(name, GL_COMPILE);
    for (struct cursor in = {calls, size ? calls + size : calls, false}; lists_take(&in, &item);) {
        if (item.call.info->id == CALL_glBeginEnd)
            reissue_array_draw(&item.call);
        else if (!unpacker_take(&unpacker, &item.call))
            make_bare(&item.call);
    }
    unpacker_finish(&unpacker);
}

bool reissue_draw_as_blocks(size_t start) {
    const struct open_list *list = this_thread.context->list;
    struct unpacked_call item;
    struct block_reader reader;
    if (!list->is_set_aside || list->traits & LIST_IS_NOT_WHOLE || list->calls.size <= start ||
        !quirk_is_present(QUIRK_EXECUTED_ARRAYS_ARE_BLOCKS))
        return false;
    for (struct cursor in = {list->calls.data + start, list->calls.data + list->calls.size, false};
         lists_take(&in, &item);) {
        blocks_begin(&(struct call){&call_table[CALL_glBegin], .args = {item.call.args[0]}});
        for (block_open(&reader, &item.call); block_next(&reader);)
            blocks_continue(&reader.item.call);
        blocks_continue(&(struct call){.info = &call_table[CALL_glEnd]});
    }
    return true;
}

void reissue_set_aside(void) {
    struct open_list *list = this_thread.context->list;
    if (list->is_set_aside || list->traits & LIST_IS_NOT_WHOLE || this_thread.context->is_in_block)
        return;
    const struct kept_list *earlier = lists_find(list->name);
    bool had_name = gl.IsList(list->name);
    list->is_set_aside = true;
    gl.EndList();
    /* The name must mean what it did until the program's glEndList. */
    if (!had_name) {
        gl.DeleteLists(list->name, 1);
    } else {
        reissue_calls(list->name, earlier ? earlier->calls : NULL, earlier ? earlier->size : 0);
        gl.EndList();
    }
}
