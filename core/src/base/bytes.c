#include "base/bytes.h"

#include <math.h>
#include <string.h>

void tb_write(tb_writer *writer, const void *bytes, size_t size) {
    if (size >= writer->capacity - writer->size) {
        size_t capacity = (writer->size + size) * 2 + 64;
        uint8_t *data = TB_NEW(writer->arena, uint8_t, capacity);
        if (!data) {
            return;
        }
        if (writer->size) {
            memcpy(data, writer->data, writer->size);
        }
        writer->data = data;
        writer->capacity = capacity;
    }
    if (size) {
        memcpy(writer->data + writer->size, bytes, size);
    }
    writer->size += size;
    writer->data[writer->size] = 0;
}

void tb_write_varint(tb_writer *writer, uint64_t number) {
    uint8_t bytes[10];
    size_t size = 0;
    for (; number >= 0x80; number >>= 7) {
        bytes[size++] = (uint8_t)(number | 0x80);
    }
    bytes[size++] = (uint8_t)number;
    tb_write(writer, bytes, size);
}

static void write_fixed(tb_writer *writer, uint64_t number, size_t size) {
    uint8_t bytes[8];
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (uint8_t)(number >> (8 * i));
    }
    tb_write(writer, bytes, size);
}

void tb_write_u64(tb_writer *writer, uint64_t number) {
    write_fixed(writer, number, sizeof number);
}

void tb_write_float(tb_writer *writer, float number) {
    uint32_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    write_fixed(writer, bits, sizeof bits);
}

void tb_write_double(tb_writer *writer, double number) {
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    tb_write_u64(writer, bits);
}

void tb_write_text(tb_writer *writer, const char *text) {
    tb_write(writer, text, strlen(text) + 1);
}

void tb_write_format(tb_writer *writer, const char *format, ...) {
    tb_arena scratch = {0};
    va_list arguments;
    va_start(arguments, format);
    const char *text = tb_arena_vformat(&scratch, format, arguments);
    va_end(arguments);
    if (text) {
        tb_write(writer, text, strlen(text));
    }
    writer->arena->failed |= scratch.failed;
    tb_arena_free(&scratch);
}

void tb_write_decimal(tb_writer *writer, double number, int decimals) {
    unsigned long long scale = 1;
    for (int i = 0; i < decimals; i++) {
        scale *= 10;
    }
    unsigned long long scaled = (unsigned long long)fmin(fabs(number) * (double)scale + 0.5, 1e18);
    tb_write_format(writer, "%s%llu", number < 0 && scaled ? "-" : "", scaled / scale);
    if (decimals > 0) {
        tb_write_format(writer, ".%0*llu", decimals, scaled % scale);
    }
}

uint64_t tb_read_long_varint(tb_reader *reader) {
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        const uint8_t *byte = tb_read(reader, 1);
        if (!byte) {
            break;
        }
        number |= (uint64_t)(*byte & 0x7f) << shift;
        if (*byte < 0x80) {
            return number;
        }
    }
    reader->failed = true;
    return 0;
}

uint32_t tb_read_count(tb_reader *reader) {
    return tb_read_below(reader, reader->rest.size);
}

static uint64_t read_fixed(tb_reader *reader, size_t size) {
    const uint8_t *bytes = tb_read(reader, size);
    uint64_t number = 0;
    for (size_t i = 0; bytes && i < size; i++) {
        number |= (uint64_t)bytes[i] << (8 * i);
    }
    return number;
}

uint64_t tb_read_u64(tb_reader *reader) {
    return read_fixed(reader, sizeof(uint64_t));
}

float tb_read_float(tb_reader *reader) {
    uint32_t bits = (uint32_t)read_fixed(reader, sizeof bits);
    float number = 0;
    memcpy(&number, &bits, sizeof number);
    return number;
}

double tb_read_double(tb_reader *reader) {
    uint64_t bits = tb_read_u64(reader);
    double number = 0;
    memcpy(&number, &bits, sizeof number);
    return number;
}

const char *tb_read_text(tb_reader *reader) {
    const uint8_t *end = reader->rest.size ? memchr(reader->rest.data, 0, reader->rest.size) : NULL;
    const uint8_t *text = tb_read(reader, end ? (size_t)(end - reader->rest.data) + 1 : SIZE_MAX);
    return text ? (const char *)text : "";
}
