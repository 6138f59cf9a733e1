/* Walks the capture, and writes the files around its calls. */
#include "replay/output/export/export.h"
#include "replay/player/activity.h"
#include "core/api/call_size.h"
#include "replay/output/export/embedded.h"
#include <stdarg.h>
#include <stdlib.h>

#define MAX_LEFT_OUT 100

void export_leave_out(struct export *export, const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    json_object_set_new(export->left_out,
                        json_object_size(export->left_out) < MAX_LEFT_OUT ? text : "more",
                        json_true());
    export->line.size = 0;
    c_put(&export->line, "/* Left out: ");
    c_comment_text(&export->line, text);
    c_put(&export->line, ". */");
    outline_add_line(export);
}

static const struct call_info *info_at(const struct export *export, uint32_t index) {
    return index < ARRAY_COUNT(struct stored_call, export->capture->calls)
               ? capture_signature(export->capture, index)->info
               : NULL;
}

static enum call_id id_at(const struct export *export, uint32_t index) {
    return info_at(export, index) ? info_at(export, index)->canonical : CALL_COUNT;
}

static bool decode(struct export *export) {
    return capture_decode(export->capture, export->position, CALL_MAX_DATA, &export->decoded);
}

/* A variable is declared before its label comes. */
static void find_labels(struct export *export) {
    for (uint32_t i = 0; i < ARRAY_COUNT(struct stored_call, export->capture->calls); i++) {
        enum call_id id = id_at(export, export->position = i);
        if (id == CALL_COUNT || capture_call(export->capture, i)->error)
            continue;
        if ((id == CALL_jgfxRange || id == CALL_jgfxContext || id == CALL_jgfxCurrent) &&
            decode(export))
            pseudo_calls_follow_context(export, &export->decoded.call);
        else if ((id == CALL_glObjectLabel || id == CALL_glLabelObjectEXT ||
                  call_table[id].flags & CALL_CREATES) &&
                 export->context && decode(export))
            variables_note_call(export, &export->decoded.call);
    }
    export->range = 0;
    export->context = NULL;
}

/* Most default objects are saved as nothing but a binding that is then undone. */
static bool begins_idle_object(struct export *export) {
    enum call_id next = id_at(export, export->position + 1);
    return id_at(export, export->position) == CALL_jgfxObject &&
           id_at(export, export->position + 2) == CALL_jgfxObjectEnd &&
           (next == CALL_glBindTexture || next == CALL_glBindFramebuffer ||
            next == CALL_glBindTransformFeedback) &&
           decode(export) && !export->decoded.call.args[1].u;
}

static void choose_function(struct export *export, const struct call_info *info) {
    const struct stored_call *stored = capture_call(export->capture, export->position);
    enum call_id id = info->canonical;
    if (export->functions[export->depth - 1].kind == FUNCTION_OBJECT && stored->is_own)
        return;
    if (id == CALL_glPushDebugGroup && !stored->is_own && info_at(export, export->position + 1))
        outline_enter_group(export, stored[1].group);
    else if (!stored->is_own || info->flags & CALL_DRAW || id == CALL_jgfxClientArray ||
             id == CALL_jgfxMappedWrite || id == CALL_jgfxPresent || id == CALL_jgfxDrawId)
        outline_enter_group(export, stored->group);
    else if (!(info->flags & CALL_PSEUDO))
        outline_enter_state(export);
}

static void write_call(struct export *export) {
    const struct stored_call *stored = capture_call(export->capture, export->position);
    const struct call_info *info = info_at(export, export->position);
    if (!info) {
        export_leave_out(export, "calls that this jgfx does not know");
    } else if (info->flags & CALL_UNSUPPORTED) {
        export_leave_out(export, "%s, which jgfx does not record", info->name);
    } else if (info->flags & CALL_NOT_REPLAYED) {
        if (!stored->outputs && !stored->is_own && !export->frame->is_complete)
            export_leave_out(export, "%s, which never returned on the device", info->name);
    } else if (begins_idle_object(export)) {
        export->position += 2;
    } else if (!decode(export)) {
        export_leave_out(export, "%s, whose data is damaged", info->name);
    } else {
        if (!unpack_follower_take(&export->unpacking, export->capture, export->position,
                                  &export->decoded.call))
            export_leave_out(export, "some pixel state, for want of memory");
        choose_function(export, info);
        if (info->flags & CALL_PSEUDO)
            pseudo_calls_write(export, &export->decoded.call);
        else if (export->context && runs_begin_call(export, &export->decoded.call))
            gl_calls_write(export, &export->decoded.call);
    }
    runs_end_call(export);
    if (id_at(export, export->position) != CALL_jgfxDrawId)
        export->draw_id = 0;
}

static void write_frame(struct export *export, const struct frame *frame) {
    struct bytes name = {0};
    if (!export->frame || export->frame->range_start != frame->range_start)
        export->position = frame->range_start;
    export->frame = frame;
    text_append(&name, "frame_%u", frame->number);
    outline_open(export, FUNCTION_FRAME, name, NULL);
    outline_add(export, "begin_frame(%u);", frame->number);
    size_t call_count = ARRAY_COUNT(struct stored_call, export->capture->calls);
    for (; export->position < frame->end_call && !whole_folder_is_lost(); export->position++) {
        activity_note_done(export->position, (double)call_count);
        write_call(export);
    }
    outline_close(export, FUNCTION_GROUP);
    if (frame->present_call == NO_CALL)
        export_leave_out(export, "the picture of frame %u, which the program never showed",
                         frame->number);
    outline_close(export, FUNCTION_FRAME);
}

static void put_facts(struct bytes *text, const char *title, const struct bytes *facts,
                      const char *key) {
    bool is_first = true;
    for (size_t i = 0; i < ARRAY_COUNT(struct fact, *facts); i++) {
        const struct fact *fact = &ARRAY_OF(struct fact, *facts)[i];
        if (strcmp(fact->key, key) != 0 || (!is_first && strcmp(key, "argument") != 0))
            continue;
        text_append(text, is_first ? "\n * %-9s " : " ", title);
        c_comment_text(text, fact->value);
        is_first = false;
    }
}

static void put_introduction(struct bytes *text, const struct export *export) {
    const struct capture *capture = export->capture;
    c_put(text, "/* The OpenGL calls of a program, as captured by jgfx " JGFX_VERSION ".\n *\n"
                " *     make && ./repro\n *\n"
                " * needs no display, and writes frame-N.ppm for each frame. The calls are in "
                "calls*.c, and their\n"
                " * bulk data in data.bin. Functions named restore_* rebuild what existed before "
                "the frames.\n"
                " * support/support.h explains each call that is not GL's.\n *");
    put_facts(text, "Program", &capture->facts, "argument");
    put_facts(text, "Board", &capture->facts, "board");
    put_facts(text, "L4T", &capture->facts, "l4t");
    put_facts(text, "Renderer", &capture->device, "GL_RENDERER");
    put_facts(text, "Version", &capture->device, "GL_VERSION");
    put_facts(text, "Ending", &capture->facts, "ending");
    for (size_t i = 0; i < ARRAY_COUNT(struct stored_notice, capture->notices.list); i++) {
        c_put(text, "\n * Notice    ");
        c_comment_text(text, ARRAY_OF(struct stored_notice, capture->notices.list)[i].message);
    }
    for (void *at = json_object_iter(export->left_out); at;
         at = json_object_iter_next(export->left_out, at))
        text_append(text, "\n * Left out  %s", json_object_iter_key(at));
    c_put(text, "\n */\n");
}

static void write_main(struct export *export) {
    struct bytes text = {0};
    put_introduction(&text, export);
    c_put(&text,
          "#include \"objects.h\"\n\nint main(int argc, char **argv) {\n    start(argc, argv);\n");
    entry_points_declare(export, &text);
    for (size_t i = 0; i < ARRAY_COUNT(struct frame, export->capture->frames); i++)
        text_append(&text, "    frame_%u();\n",
                    ARRAY_OF(struct frame, export->capture->frames)[i].number);
    c_put(&text, "    return finish();\n}\n");
    outline_write_file("main.c", &text);
}

static int compare_names(const void *left, const void *right) {
    return strcmp(((const struct enum_name *)left)->name, ((const struct enum_name *)right)->name);
}

/* Sorted, so that two exports of a capture are equal. */
static void put_enums(struct export *export) {
    struct bytes list = {0};
    for (struct map_entry *entry = NULL; (entry = map_next(&export->enums, entry));)
        bytes_append(&list,
                     &(struct enum_name){(uint32_t)(entry->value - 1),
                                         .name = (char *)(uintptr_t)entry->key},
                     sizeof(struct enum_name));
    size_t count = ARRAY_COUNT(struct enum_name, list);
    struct enum_name *enums = ARRAY_OF(struct enum_name, list);
    if (count)
        qsort(enums, count, sizeof *enums, compare_names);
    for (size_t i = 0; i < count; i++)
        text_append(&export->header, "%s#ifndef %s\n#define %s 0x%04X\n#endif\n", i ? "" : "\n",
                    enums[i].name, enums[i].name, enums[i].value);
    bytes_finish(&list);
}

static void write_other_files(struct export *export) {
    write_main(export);
    c_put(&export->header, "\n");
    bytes_append(&export->header, export->prototypes.data, export->prototypes.size);
    export->header.failed |= export->prototypes.failed;
    put_enums(export);
    outline_write_file("objects.h", &export->header);
    outline_write_file("objects.c", &export->definitions);
    for (const struct embedded_file *embedded = embedded_files; embedded->name; embedded++) {
        FILE *file = whole_folder_open(embedded->name);
        whole_folder_write(file, embedded->contents, embedded->size);
        whole_folder_close(file);
    }
}

json_t *export_write(struct capture *capture) {
    struct export export = {
        .capture = capture, .left_out = json_object(), .data = whole_folder_open("data.bin")};
    json_t *frames = json_array(), *left_out = json_array();
    c_put(&export.header, "/* Variables have the numbers that the objects had on the device. "
                          "*/\n#pragma once\n#include \"support.h\"\n\n");
    c_put(&export.definitions, "#include \"objects.h\"\n\n");
    find_labels(&export);
    list_runs_find(capture, &export.list_runs);
    for (size_t i = 0; i < ARRAY_COUNT(struct frame, capture->frames); i++) {
        write_frame(&export, &ARRAY_OF(struct frame, capture->frames)[i]);
        json_array_append_new(frames, json_integer(export.frame->number));
    }
    whole_folder_close(export.code);
    whole_folder_close(export.data);
    write_other_files(&export);
    for (void *at = json_object_iter(export.left_out); at;
         at = json_object_iter_next(export.left_out, at))
        json_array_append_new(left_out, json_string(json_object_iter_key(at)));
    json_decref(export.left_out);
    variables_finish(&export);
    decoded_call_finish(&export.decoded);
    unpack_follower_finish(&export.unpacking);
    bytes_finish(&export.line);
    bytes_finish(&export.list_runs);
    list_calls_finish(&export.listed);
    bytes_finish(&export.prototypes);
    bytes_finish(&export.part_names);
    map_finish(&export.parts);
    map_finish(&export.enums);
    map_finish(&export.stored_data);
    return json_pack("{s:o,s:I,s:I,s:o}", "frames", frames, "calls", (json_int_t) export.call_count,
                     "data_bytes", (json_int_t) export.data_size, "left_out", left_out);
}
