/* Bytes, hashes, paths and JSON: what the store's and the plan's formats rest on. */
#include "base/compress.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/json.h"
#include "base/json_writer.h"
#include "base/paths.h"
#include "support/check.h"

#include <math.h>
#include <string.h>

TEST(hashes_are_those_of_the_store_format) {
    CHECK(tb_hash_number(1, 2) == UINT64_C(0x64684c4f0fd784b4));
    CHECK(tb_hash_text(0, "tiebreak") == UINT64_C(0x1b31fe0601c3b62e));
    CHECK(tb_hash_text(7, "long enough to fill the four lanes, and then some") ==
          UINT64_C(0xd2c8a9083826e0de));
    uint8_t bytes[48];
    uint64_t of_each_size = 0;
    for (size_t size = 0; size < sizeof bytes; size++) {
        bytes[size] = (uint8_t)(255 - size * 5);
        of_each_size = tb_hash_bytes(of_each_size, bytes, size);
    }
    CHECK(of_each_size == UINT64_C(0xa3e702fe8eb68918));
}

TEST(a_file_and_its_bytes_hash_alike) {
    const char *path = tb_path_join(arena, test_folder(arena), "data");
    const size_t sizes[] = {0, 1, 65535, 65536, 65537, 131072};
    for (size_t i = 0; i < TB_COUNT_OF(sizes); i++) {
        tb_bytes bytes = {TB_NEW(arena, uint8_t, sizes[i]), sizes[i]};
        uint64_t hash = 0;
        CHECK_OK(tb_file_write(path, bytes, &test_error));
        CHECK_OK(tb_file_hash(path, &hash, &test_error));
        CHECK(hash == tb_file_hash_bytes(bytes));
    }
}

TEST(a_reader_gives_back_what_was_written_and_no_more) {
    tb_writer writer = {.arena = arena};
    tb_write_varint(&writer, UINT64_MAX);
    tb_write_text(&writer, "name");
    tb_write_float(&writer, 0.25F);
    tb_reader reader = {.rest = tb_writer_bytes(&writer)};
    CHECK(tb_read_varint(&reader) == UINT64_MAX);
    CHECK_TEXT(tb_read_text(&reader), "name");
    CHECK(tb_read_float(&reader) == 0.25F && !reader.failed);
    CHECK(tb_read_u64(&reader) == 0 && reader.failed);
}

TEST(damaged_compressed_bytes_are_refused) {
    const char text[] = "abcabcabcabcabcabcabcabcabcabcabcabc";
    tb_bytes packed = {0};
    tb_bytes plain = {0};
    CHECK_OK(
        tb_compress(arena, (tb_bytes){(const uint8_t *)text, sizeof text}, &packed, &test_error));
    CHECK_OK(tb_decompress(arena, packed, &plain, &test_error));
    CHECK_TEXT((const char *)plain.data, text);
    for (size_t size = 0; size < packed.size; size++) {
        CHECK_EQUAL(tb_decompress(arena, (tb_bytes){packed.data, size}, &plain, NULL),
                    TB_ERROR_DAMAGED);
    }
}

TEST(bytes_of_every_small_size_come_back_from_compression) {
    uint64_t noise[80];
    for (size_t i = 0; i < sizeof noise / sizeof *noise; i++) {
        noise[i] = tb_scramble(i + 1);
    }
    for (size_t size = 0; size <= sizeof noise; size++) {
        tb_bytes packed = {0};
        tb_bytes plain = {0};
        CHECK_OK(tb_compress(arena, (tb_bytes){(uint8_t *)noise, size}, &packed, &test_error));
        CHECK_OK(tb_decompress(arena, packed, &plain, &test_error));
        CHECK(plain.size == size && memcmp(plain.data, noise, size) == 0);
    }
}

TEST(json_text_stays_text) {
    tb_writer writer = {.arena = arena};
    tb_write_json_text(&writer, "a\"b\\c\n\xc3\xa9\xe9\xed\xa0");
    CHECK_TEXT(tb_writer_text(&writer), "\"a\\\"b\\\\c\\u000a\xc3\xa9\\udce9\\udced\\udca0\"");
}

TEST(paths_are_normalised_and_related) {
    CHECK_TEXT(tb_path_join(arena, "/a/b", "../c/./d//"), "/a/c/d");
    CHECK_TEXT(tb_path_join(arena, "/a", "../../.."), "/");
    CHECK_TEXT(tb_path_join(arena, "/a", "/b"), "/b");
    CHECK_TEXT(tb_path_relative(arena, "/a/b", "/a/bc/d"), "../bc/d");
    CHECK_TEXT(tb_path_relative(arena, "/a/b", "/"), "../..");
    CHECK(tb_path_below("/a/bc", "/a/b") == NULL);
}

TEST(json_gets_its_commas_and_short_numbers) {
    tb_writer json = {.arena = arena};
    tb_json_open(&json, NULL, '{');
    tb_json_text(&json, "a", "[");
    tb_json_open(&json, "b", '[');
    const double numbers[] = {0, 100, 0.25, -1.0000004, NAN};
    for (size_t i = 0; i < sizeof numbers / sizeof numbers[0]; i++) {
        tb_json_real(&json, NULL, numbers[i]);
    }
    tb_json_close(&json, ']');
    tb_json_text(&json, "c", NULL);
    tb_json_whole(&json, "d", UINT64_MAX);
    tb_json_flag(&json, "e", true);
    tb_json_close(&json, '}');
    CHECK_TEXT(tb_writer_text(&json), "{\"a\":\"[\",\"b\":[0,100,0.25,-1,null],\"c\":null,"
                                      "\"d\":18446744073709551615,\"e\":true}");
}
