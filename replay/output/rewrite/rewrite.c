#include "replay/output/rewrite/rewrite.h"
#include "replay/player/activity.h"
#include "core/format/record.h"
#include "core/format/writer.h"
#include "replay/output/rewrite/redaction.h"
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct rewriter {
    const struct selection *selection;
    struct capture *capture;
    struct writer writer;
    struct bytes body;
    struct decoded_call decoded;
    bool has_signature[CALL_COUNT];
    uint32_t count;    /* of the calls written */
    struct map stacks; /* the numbers of those that kept calls have */
    const struct frame *open_frame, *last_frame;
    uint64_t last_timed, last_end;
    bool has_lost_call;
};

static void begin_record(struct rewriter *rewriter, uint64_t tag) {
    bytes_resize(&rewriter->body, 0);
    bytes_append_varint(&rewriter->body, tag);
}

static void end_record(struct rewriter *rewriter) {
    const struct bytes *body = &rewriter->body;
    if (body->failed)
        rewriter->writer.error = ENOMEM;
    else
        writer_add_record(&rewriter->writer,
                          (struct cursor){body->data, body->data + body->size, false});
}

static void put_pieces(struct rewriter *rewriter, const uint8_t *data, size_t size) {
    for (size_t at = 0; at < size; at += RECORD_PIECE_SIZE) {
        begin_record(rewriter, RECORD_PIECE_DATA);
        bytes_append(&rewriter->body, data + at,
                     size - at < RECORD_PIECE_SIZE ? size - at : RECORD_PIECE_SIZE);
        end_record(rewriter);
    }
}

static void put_call(struct rewriter *rewriter, const struct call *call, bool is_own) {
    const struct call_info *info = call->info;
    for (int i = 0; i < info->arg_count; i++) {
        if (!info->args[i].is_output && call->sizes[i] != NO_DATA &&
            call->sizes[i] >= RECORD_INLINE_LIMIT)
            put_pieces(rewriter, call->args[i].p, call->sizes[i]);
    }
    if (!rewriter->has_signature[info->id]) {
        rewriter->has_signature[info->id] = true;
        begin_record(rewriter, RECORD_SIGNATURE);
        record_put_signature(&rewriter->body, info);
        end_record(rewriter);
    }
    begin_record(rewriter, RECORD_FIRST_CALL + 2 * (uint64_t)info->id + is_own);
    record_put_inputs(&rewriter->body, call);
    end_record(rewriter);
    rewriter->count++;
}

static void put_bound(struct rewriter *rewriter, enum call_id id, const struct frame *frame) {
    put_call(rewriter, &(struct call){&call_table[id], {{frame->number}}, .sizes = {NO_DATA}},
             true);
}

static void put_notice(struct rewriter *rewriter, enum notice notice, const char *subject) {
    const char *code = notice_code(notice);
    put_call(rewriter,
             &(struct call){&call_table[CALL_jgfxNotice],
                            {{.p = (void *)code}, {.p = (void *)subject}},
                            .sizes = {strlen(code), strnlen(subject, 256)}},
             true);
}

static void put_signed(struct bytes *out, uint64_t value) {
    bytes_append_varint(out, value << 1 ^ ((int64_t)value < 0 ? UINT64_MAX : 0));
}

static uint64_t ticks(float value) {
    return value < 0x1p63f ? (uint64_t)value : 0;
}

static void put_time(struct rewriter *rewriter, const struct call_time *time) {
    begin_record(rewriter, RECORD_TIME);
    put_signed(&rewriter->body, rewriter->count - 1 - rewriter->last_timed);
    put_signed(&rewriter->body, (uint64_t)time->start - rewriter->last_end);
    bytes_append_varint(&rewriter->body, ticks(time->duration));
    bytes_append_varint(&rewriter->body, ticks(time->own));
    end_record(rewriter);
    rewriter->last_timed = rewriter->count - 1;
    rewriter->last_end = (uint64_t)time->start + ticks(time->duration);
}

static bool drops_pictures(const struct selection *selection) {
    return selection->is_reduced || selection->redaction;
}

/* False if the call is to go: it tells of one that went, or of pictures that are no longer so. */
static bool adapt(struct rewriter *rewriter, uint32_t index, struct call *call) {
    const struct selection *selection = rewriter->selection;
    enum call_id id = call->info->id;

    if (id == CALL_jgfxDrawTime || id == CALL_jgfxDrawResult || id == CALL_jgfxCallStack) {
        uint64_t distance = call->args[0].u;
        uint32_t place = distance && distance <= index ? selection->places[index - distance] : 0;
        if (!place || (id == CALL_jgfxDrawTime && selection->is_reduced))
            return false;
        call->args[0].u = rewriter->count + 1 - place;
    }
    if ((id == CALL_jgfxStack && !map_get(&rewriter->stacks, call->args[0].u)) ||
        (id == CALL_jgfxModule && !rewriter->stacks.count) ||
        (selection->redaction && !redaction_edit(selection->redaction, index, call)))
        return false;
    if (id == CALL_jgfxPresent && drops_pictures(selection)) {
        call->args[4].i = 0;
        call->args[5].p = NULL;
        call->sizes[5] = NO_DATA;
    }
    return !drops_pictures(selection) || (id != CALL_jgfxDrawResult && id != CALL_jgfxReadResult);
}

static void copy_call(struct rewriter *rewriter, uint32_t index, bool restores) {
    const struct stored_call *stored = capture_call(rewriter->capture, index);
    const struct signature *signature = capture_signature(rewriter->capture, index);
    const struct call_time *time = measures_time_of(&rewriter->capture->measures, index);
    struct call *call = &rewriter->decoded.call;
    enum call_id id = capture_call_id(rewriter->capture, index);
    bool skips_data = drops_pictures(rewriter->selection) &&
                      (id == CALL_jgfxPresent || id == CALL_jgfxDrawResult);
    /* The pictures go, but their sender should still learn of damage to them. */
    if (skips_data && rewriter->selection->redaction)
        capture_decode(rewriter->capture, index, SIZE_MAX, &rewriter->decoded);
    if (!capture_decode(rewriter->capture, index, skips_data ? 0 : SIZE_MAX, &rewriter->decoded)) {
        put_notice(rewriter, signature->info ? NOTICE_BAD_CALL : NOTICE_UNKNOWN_CALL,
                   signature->name);
        rewriter->has_lost_call = true;
        return;
    }
    if ((restores && (id == CALL_jgfxPresent || id == CALL_jgfxReadResult)) ||
        !adapt(rewriter, index, call))
        return;
    put_call(rewriter, call, restores || stored->is_own);
    rewriter->selection->places[index] = restores ? 0 : rewriter->count;
    if (stored->outputs) {
        begin_record(rewriter, RECORD_RESULT);
        bytes_append_varint(&rewriter->body, 1);
        bytes_append_varint(&rewriter->body, stored->error);
        if (rewriter->selection->redaction)
            record_put_outputs(&rewriter->body, call);
        else
            bytes_append(&rewriter->body, stored->outputs, stored->output_size);
        end_record(rewriter);
    }
    if (time && !restores && !rewriter->selection->is_reduced)
        put_time(rewriter, time);
}

bool rewrite_has_notice(const struct capture *capture, enum notice notice) {
    for (size_t i = 0; i < ARRAY_COUNT(struct stored_notice, capture->notices.list); i++) {
        if (strcmp(ARRAY_OF(struct stored_notice, capture->notices.list)[i].code,
                   notice_code(notice)) == 0)
            return true;
    }
    return false;
}

/* What is true of the whole file stands outside its frames. */
static void put_file_notices(struct rewriter *rewriter) {
    const struct capture *capture = rewriter->capture;
    if (rewriter->selection->redaction || rewrite_has_notice(capture, NOTICE_REDACTED))
        put_notice(rewriter, NOTICE_REDACTED, "the capture");
    if (rewriter->selection->is_reduced || rewrite_has_notice(capture, NOTICE_REDUCED))
        put_notice(rewriter, NOTICE_REDUCED, "the capture");
}

/* This comes last, since damage to bulk data shows only when that is read. */
static void put_damage(struct rewriter *rewriter) {
    const struct capture *capture = rewriter->capture;
    if (rewrite_has_notice(capture, NOTICE_DAMAGED_FILE) &&
        (rewriter->has_lost_call ||
         rewriter->selection->frames[ARRAY_COUNT(struct frame, capture->frames) - 1]))
        put_notice(rewriter, NOTICE_DAMAGED_FILE, "the file that this was made from is damaged,");
}

static void open_frame(struct rewriter *rewriter, const struct frame *frame) {
    if (!rewriter->last_frame || rewriter->last_frame->range_start != frame->range_start)
        put_bound(rewriter, CALL_jgfxRange, frame);
    put_bound(rewriter, CALL_jgfxFrame, frame);
    rewriter->open_frame = rewriter->last_frame = frame;
}

/* These are written once, or late, so they can lie in any frame. */
static bool is_about_other_calls(enum call_id id) {
    return id == CALL_jgfxDevice || id == CALL_jgfxThread || id == CALL_jgfxModule ||
           id == CALL_jgfxStack || id == CALL_jgfxCallStack || id == CALL_jgfxDrawTime ||
           id == CALL_jgfxDrawResult;
}

static void copy_calls(struct rewriter *rewriter) {
    const struct capture *capture = rewriter->capture;
    const struct frame *frames = ARRAY_OF(struct frame, capture->frames), *next = frames,
                       *end = frames + ARRAY_COUNT(struct frame, capture->frames);
    size_t call_count = ARRAY_COUNT(struct stored_call, capture->calls);
    for (uint32_t index = 0; index < call_count && !rewriter->writer.error; index++) {
        activity_note_done(index, (double)call_count);
        enum call_id id = capture_call_id(capture, index);
        while (next < end &&
               (!rewriter->selection->frames[next - frames] || next->end_call <= index))
            next++;
        bool has_home = next < end && index >= next->range_start;
        if (has_home && rewriter->open_frame != next)
            open_frame(rewriter, next);
        if (is_about_other_calls(id))
            copy_call(rewriter, index, false);
        else if (id == CALL_jgfxFrameEnd && has_home && index >= next->first_call)
            put_bound(rewriter, CALL_jgfxFrameEnd, next);
        else if (has_home && rewriter->selection->calls[index] && id != CALL_jgfxRange &&
                 id != CALL_jgfxFrame && id != CALL_jgfxFrameEnd)
            copy_call(rewriter, index, index < next->first_call);
    }
}

static bool find_stacks(struct rewriter *rewriter) {
    const struct capture *capture = rewriter->capture;
    for (struct map_entry *entry = NULL;
         (entry = map_next(&capture->measures.call_stacks, entry));) {
        const struct frame *frame = capture_frame_of(capture, (uint32_t)entry->key);
        if (frame && rewriter->selection->frames[frame - ARRAY_OF(struct frame, capture->frames)] &&
            rewriter->selection->calls[entry->key] && !map_put(&rewriter->stacks, entry->value, 1))
            return false;
    }
    return true;
}

int rewrite_to_fd(const struct selection *selection, int fd, uint64_t *size) {
    struct rewriter rewriter = {selection, .capture = selection->capture};
    memset(selection->places, 0,
           ARRAY_COUNT(struct stored_call, selection->capture->calls) * sizeof *selection->places);
    writer_init(&rewriter.writer, fd);
    if (!find_stacks(&rewriter))
        rewriter.writer.error = ENOMEM;
    put_file_notices(&rewriter);
    copy_calls(&rewriter);
    put_damage(&rewriter);
    rewrite_facts(selection, &rewriter.writer);
    writer_flush(&rewriter.writer);
    if (size)
        *size = rewriter.writer.file_size;
    writer_finish(&rewriter.writer);
    bytes_finish(&rewriter.body);
    decoded_call_finish(&rewriter.decoded);
    map_finish(&rewriter.stacks);
    return rewriter.writer.error;
}

int rewrite_to_scratch(const struct selection *selection, const char *path) {
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (fd < 0)
        return errno;
    int error = rewrite_to_fd(selection, fd, NULL);
    if (close(fd) != 0 && !error)
        error = errno;
    if (error)
        unlink(path);
    return error;
}

bool selection_init(struct selection *selection, struct capture *capture) {
    *selection = (struct selection){
        capture, calloc(ARRAY_COUNT(struct stored_call, capture->calls), sizeof(bool)),
        .places = calloc(ARRAY_COUNT(struct stored_call, capture->calls), sizeof(uint32_t)),
        .frames = calloc(ARRAY_COUNT(struct frame, capture->frames), sizeof(bool))};
    return selection->calls && selection->frames && selection->places;
}

void selection_finish(struct selection *selection) {
    free(selection->calls);
    free(selection->frames);
    free(selection->places);
}
