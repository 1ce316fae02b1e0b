#include "base/hash.h"

#include <string.h>

enum {
    LANES = 4,
    WORD = 8,
    HALF = WORD / 2,
    STRIPE = LANES * WORD
};

static inline uint64_t read_word(const unsigned char *bytes, size_t size) {
    uint64_t word = 0;
    memcpy(&word, bytes, size);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word;
}

/* One to seven bytes, as read_word gives them. Pieces of a fixed size, which may overlap, are far
 * quicker than a copy of any size. */
static inline uint64_t read_tail(const unsigned char *bytes, size_t size) {
    if (size >= HALF) {
        return read_word(bytes, HALF) | read_word(bytes + size - HALF, HALF) << 8 * (size - HALF);
    }
    return bytes[0] | (uint64_t)bytes[size / 2] << 8 * (size / 2) |
           (uint64_t)bytes[size - 1] << 8 * (size - 1);
}

uint64_t tb_hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    const unsigned char *next = bytes;
    hash = tb_hash_number(hash, size);
    if (size >= STRIPE) {
        /* Independent lanes let the processor overlap the multiplications. */
        uint64_t lanes[LANES] = {hash + 1, hash + 2, hash + 3, hash + 4};
        for (; size >= STRIPE; size -= STRIPE, next += STRIPE) {
            for (size_t lane = 0; lane < LANES; lane++) {
                lanes[lane] = tb_scramble(lanes[lane] ^ read_word(next + lane * WORD, WORD));
            }
        }
        for (size_t lane = 0; lane < LANES; lane++) {
            hash = tb_hash_number(hash, lanes[lane]);
        }
    }
    for (; size >= WORD; size -= WORD, next += WORD) {
        hash = tb_scramble(hash ^ read_word(next, WORD));
    }
    return size ? tb_scramble(hash ^ read_tail(next, size)) : hash;
}

uint64_t tb_hash_text(uint64_t hash, const char *text) {
    return tb_hash_bytes(hash, text, strlen(text));
}
