#include "core/base/map.h"
#include "unit.h"

TEST(an_empty_map_holds_nothing) {
    struct map map = {0};
    assert_int_equal(map_get(&map, 0), 0);
    assert_null(map_next(&map, NULL));
    assert_true(map_put(&map, 5, 0));
    assert_int_equal(map.count, 0);
    map_finish(&map);
}

TEST(any_number_is_a_key) {
    struct map map = {0};
    assert_true(map_put(&map, 0, 1) && map_put(&map, UINT64_MAX, 2));
    assert_int_equal(map_get(&map, 0), 1);
    assert_int_equal(map_get(&map, UINT64_MAX), 2);
    map_finish(&map);
}

TEST(puts_and_removals_agree_with_an_array) {
    enum {
        KEYS = 500
    };
    struct map map = {0};
    uint64_t expected[KEYS] = {0}, random = 1;
    size_t present = 0, walked = 0;
    for (int step = 1; step < 50000; step++) {
        random = random * 6364136223846793005u + 1442695040888963407u;
        uint64_t key = (random >> 33) % KEYS;
        assert_int_equal(map_get(&map, key << 32), expected[key]);
        expected[key] = random >> 63 ? (uint64_t)step : 0;
        assert_true(map_put(&map, key << 32, expected[key]));
    }
    for (int key = 0; key < KEYS; key++)
        present += expected[key] != 0;
    for (struct map_entry *entry = NULL; (entry = map_next(&map, entry)); walked++)
        assert_int_equal(entry->value, expected[entry->key >> 32]);
    assert_int_equal(walked, present);
    assert_int_equal(map.count, present);
    map_finish(&map);
}

int run_map_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_map_holds_nothing),
        cmocka_unit_test(any_number_is_a_key),
        cmocka_unit_test(puts_and_removals_agree_with_an_array),
    };
    return cmocka_run_group_tests_name("map", tests, NULL, NULL);
}
