#include "core/format/container.h"
#include "unit.h"
#include <sys/mman.h>
#include <unistd.h>

static const char contents[] = "the same words, the same words, the same words";

static int make_file(void) {
    struct bytes scratch = {0};
    int fd = memfd_create("capture", 0);
    assert_true(container_write_header(fd));
    assert_true(container_write_chunk(fd, CHUNK_CALLS, contents, sizeof contents, &scratch));
    bytes_finish(&scratch);
    return fd;
}

static off_t size_of(int fd) {
    return lseek(fd, 0, SEEK_END);
}

/* The first status that is not CONTAINER_OK. */
static enum container_status read_file(int fd) {
    uint32_t version;
    struct chunk_header header;
    char data[sizeof contents];
    uint64_t offset = CONTAINER_HEADER_SIZE, size = (uint64_t)size_of(fd);
    enum container_status status = container_read_header(fd, &version);
    while (!status && !(status = container_read_chunk_header(fd, offset, size, &header))) {
        assert_int_equal(header.type, CHUNK_CALLS);
        assert_int_equal(header.size, sizeof contents);
        if (!(status = container_read_chunk(fd, offset, &header, data)))
            assert_string_equal(data, contents);
        offset += sizeof header + header.stored_size;
    }
    return status;
}

static void flip_bit(int fd, off_t offset) {
    uint8_t byte = 0;
    assert_int_equal(pread(fd, &byte, 1, offset), 1);
    byte ^= 0x10;
    assert_int_equal(pwrite(fd, &byte, 1, offset), 1);
}

TEST(a_chunk_comes_back) {
    int fd = make_file();
    char start[CONTAINER_HEADER_SIZE + 4];
    assert_int_equal(pread(fd, start, sizeof start, 0), sizeof start);
    assert_memory_equal(start, "\x89JGFX\r\n\x1a\1\0\0\0\0\0\0\0CALL", sizeof start);
    assert_int_equal(read_file(fd), CONTAINER_END);
    close(fd);
}

TEST(every_cut_is_seen) {
    int fd = make_file();
    for (off_t size = size_of(fd) - 1; size >= 0; size--) {
        assert_int_equal(ftruncate(fd, size), 0);
        assert_int_equal(read_file(fd), size == CONTAINER_HEADER_SIZE ? CONTAINER_END
                                        : size                        ? CONTAINER_CUT
                                                                      : CONTAINER_EMPTY);
    }
    close(fd);
}

TEST(every_changed_byte_of_a_chunk_is_seen) {
    int fd = make_file();
    for (off_t offset = CONTAINER_HEADER_SIZE; offset < size_of(fd); offset++) {
        flip_bit(fd, offset);
        assert_int_equal(read_file(fd), CONTAINER_DAMAGED);
        flip_bit(fd, offset);
    }
    close(fd);
}

TEST(newer_and_foreign_files_are_told_apart) {
    int fd = make_file();
    flip_bit(fd, 9);
    assert_int_equal(read_file(fd), CONTAINER_NEWER);
    flip_bit(fd, 1);
    assert_int_equal(read_file(fd), CONTAINER_FOREIGN);
    close(fd);
}

TEST(a_chunk_past_the_limit_is_not_written) {
    struct bytes scratch = {0};
    int fd = make_file();
    off_t size = size_of(fd);
    assert_false(container_write_chunk(fd, CHUNK_DATA, "", CHUNK_MAX_SIZE + 1, &scratch));
    assert_int_equal(size_of(fd), size);
    close(fd);
}

int run_container_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chunk_comes_back),
        cmocka_unit_test(every_cut_is_seen),
        cmocka_unit_test(every_changed_byte_of_a_chunk_is_seen),
        cmocka_unit_test(newer_and_foreign_files_are_told_apart),
        cmocka_unit_test(a_chunk_past_the_limit_is_not_written),
    };
    return cmocka_run_group_tests_name("container", tests, NULL, NULL);
}
