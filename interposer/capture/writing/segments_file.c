#include "interposer/capture/writing/segments_file.h"
#include "core/base/message.h"
#include "interposer/capture/writing/joiner.h"
#include <errno.h>
#include <unistd.h>

/* Writes the segments from number `first` on, and all that a file ends with. */
static void write_file(const struct segments_copy *segments, size_t first,
                       struct recording *recording, enum trigger trigger, const char *ending) {
    const struct segment *start = segments_at(&segments->list, first);
    const struct segment *end = segments_at(&segments->list, segments_count(&segments->list));
    struct joiner joiner;
    recording->frames = (struct frame_list){{{start->first_frame, end[-1].counts.last_frame}}, 1};
    /* First, so that a file that is cut short tells it too. */
    recording_describe_ending(recording, ending);
    recording_describe(recording, trigger, start->began_us);
    joiner_init(&joiner, segments->store, &recording->writer);
    for (const struct segment *segment = start; segment < end; segment++)
        joiner_add(&joiner, segment);
    joiner_finish(&joiner);
    recording_conclude(recording, ending);
}

static bool count_chunk(void *room, const struct bytes *chunk) {
    errno = ENOSPC;
    return (*(int64_t *)room -= (int64_t)chunk->size) >= 0;
}

/* The oldest segment after `failed` from which the rest should fit, or else the newest. */
static size_t first_to_fit(const struct segments_copy *segments, size_t failed, int64_t room) {
    size_t newest = segments_count(&segments->list) - 1, first = newest;
    struct writer trial;
    struct joiner joiner;
    writer_init_with_keeper(&trial, count_chunk, &room);
    joiner_init(&joiner, segments->store, &trial);
    for (; first > failed; first--) {
        joiner_add(&joiner, segments_at(&segments->list, first));
        if (trial.error)
            break;
    }
    joiner_finish(&joiner);
    writer_finish(&trial);
    return first < newest ? first + 1 : newest;
}

static bool is_disk_full(int error) {
    return error == ENOSPC || error == EDQUOT || error == EFBIG;
}

static bool save_what_fits(const struct segments_copy *segments, struct recording *recording,
                           enum trigger trigger, const char *ending) {
    size_t first = 0;
    int cause = 0;
    write_file(segments, first, recording, trigger, ending);
    while (is_disk_full(recording->writer.error) && first + 1 < segments_count(&segments->list)) {
        off_t room = lseek(recording->output.fd, 0, SEEK_CUR);
        cause = recording->writer.error;
        if (!recording_start_again(recording))
            break;
        first = first_to_fit(segments, first, room);
        write_file(segments, first, recording, trigger, ending);
    }
    if (!recording_close(recording, ending))
        return false;
    uint32_t wanted = recording->options->settings.last_frames;
    uint32_t frames = segments_whole_frames(&segments->list, first);
    if (frames >= wanted)
        return true;
    if (first)
        message("only the newest %u of the last %u frames fitted in %s (%s).", frames, wanted,
                recording->output.path, strerror(cause));
    else if (segments->is_limited)
        message("only %u of the last %u frames fitted in %s.", frames, wanted, segments->room);
    return !first;
}

/* A crash may not come again, so its frames go wherever there is room. */
static void save_elsewhere(const struct segments_copy *segments, const struct recording *failed,
                           enum trigger trigger, const char *ending) {
    const char *folder;
    for (int i = 0; (folder = output_spare_folder(i)); i++) {
        struct recording spare = {
            .options = failed->options, .channel = failed->channel, .has_every_core = true};
        if (!recording_open_spare(&spare, folder))
            continue;
        write_file(segments, 0, &spare, trigger, ending);
        if (!spare.writer.error) {
            message("%s has room for all the frames that were kept. Move the file from there.",
                    folder);
            recording_close(&spare, ending);
            return;
        }
        recording_discard(&spare);
    }
}

bool segments_save(const struct segments_copy *segments, struct recording *recording,
                   enum trigger trigger, const char *ending) {
    const char *program = recording->options->command[0];
    if (!segments_hold_frames(&segments->list)) {
        char what[1024] = "";
        if (ending)
            snprintf(what, sizeof what, "%.800s %s, but ", program, ending);
        if (segments->is_limited)
            message("%snothing was saved: the latest frames did not fit in %s.", what,
                    segments->room);
        else
            message("%snothing was saved: --last keeps frames from frame 1 on. Try --frames 0.",
                    what);
        return false;
    }
    if (!recording_open(recording)) {
        if (ending)
            message("%s %s.", program, ending);
    } else if (save_what_fits(segments, recording, trigger, ending)) {
        return true;
    }
    if (ending)
        save_elsewhere(segments, recording, trigger, ending);
    return false;
}
