#include "base/files.h"

#include "base/hash.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#if defined(__APPLE__)
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

enum {
    HASH_PIECE_SIZE = 1 << 16
};

static int64_t nanoseconds(struct timespec time) {
    return (int64_t)((uint64_t)time.tv_sec * 1000000000U + (uint64_t)time.tv_nsec);
}

tb_file_info tb_file_stat(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        bool absent = errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG;
        return (tb_file_info){.kind = absent ? TB_FILE_ABSENT : TB_FILE_OTHER};
    }
    tb_file_info info = {
        .kind = S_ISDIR(status.st_mode) ? TB_FILE_FOLDER : TB_FILE_OTHER,
        .size = (uint64_t)status.st_size,
        .identity = tb_hash_number((uint64_t)status.st_dev, (uint64_t)status.st_ino),
        .touched_ns = nanoseconds(status.st_ctim),
    };
    if (S_ISREG(status.st_mode)) {
        info.kind = TB_FILE_REGULAR;
    }
    info.stamp = tb_hash_number(info.identity, info.size);
    info.stamp = tb_hash_number(info.stamp, (uint64_t)nanoseconds(status.st_mtim));
    info.stamp = tb_hash_number(info.stamp, (uint64_t)info.touched_ns);
    return info;
}

/* Never waits for a pipe's writer. */
static tb_status open_regular(const char *path, int *descriptor, size_t *size, tb_error *error) {
    *descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (*descriptor < 0) {
        return tb_fail_errno(error, "read", path);
    }
    struct stat status;
    if (fstat(*descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        close(*descriptor);
        return tb_fail(error, TB_ERROR_IO, "cannot read %s: it is not a regular file", path);
    }
    *size = (size_t)status.st_size;
    return TB_OK;
}

/* Reads until the buffer is full or the file ends. Gives the size read, or -1. */
static ssize_t fill(int descriptor, uint8_t *buffer, size_t size) {
    size_t done = 0;
    while (done < size) {
        ssize_t count = read(descriptor, buffer + done, size - done);
        if (count == 0) {
            break;
        }
        if (count < 0 && errno != EINTR) {
            return -1;
        }
        done += count < 0 ? 0 : (size_t)count;
    }
    return (ssize_t)done;
}

tb_status tb_file_read(tb_arena *arena, const char *path, size_t limit, tb_bytes *bytes,
                       tb_error *error) {
    int descriptor = -1;
    size_t size = 0;
    tb_status status = open_regular(path, &descriptor, &size, error);
    if (status != TB_OK) {
        return status;
    }
    uint8_t *data = size <= limit ? TB_NEW(arena, uint8_t, size + 1) : NULL;
    ssize_t count = data ? fill(descriptor, data, size) : 0;
    if (size > limit) {
        status = tb_fail(error, TB_ERROR_LIMIT, "%s is larger than %zu bytes", path, limit);
    } else if (!data) {
        status = tb_fail_memory(error);
    } else if (count < 0) {
        status = tb_fail_errno(error, "read", path);
    } else {
        *bytes = (tb_bytes){data, (size_t)count};
    }
    close(descriptor);
    return status;
}

tb_status tb_file_hash(const char *path, uint64_t *hash, tb_error *error) {
    int descriptor = -1;
    size_t size = 0;
    tb_status status = open_regular(path, &descriptor, &size, error);
    if (status != TB_OK) {
        return status;
    }
    uint8_t *piece = malloc(HASH_PIECE_SIZE);
    status = piece ? TB_OK : tb_fail_memory(error);
    *hash = 0;
    for (ssize_t count = HASH_PIECE_SIZE; piece && count == HASH_PIECE_SIZE;) {
        count = fill(descriptor, piece, HASH_PIECE_SIZE);
        if (count < 0) {
            status = tb_fail_errno(error, "read", path);
        } else {
            *hash = tb_hash_bytes(*hash, piece, (size_t)count);
        }
    }
    free(piece);
    close(descriptor);
    return status;
}

uint64_t tb_file_hash_bytes(tb_bytes bytes) {
    uint64_t hash = 0;
    for (; bytes.size >= HASH_PIECE_SIZE; bytes.size -= HASH_PIECE_SIZE) {
        hash = tb_hash_bytes(hash, bytes.data, HASH_PIECE_SIZE);
        bytes.data += HASH_PIECE_SIZE;
    }
    return tb_hash_bytes(hash, bytes.data, bytes.size);
}

bool tb_file_starts(const char *path, const char *text) {
    int descriptor = -1;
    size_t size = 0;
    char start[65] = "";
    if (open_regular(path, &descriptor, &size, NULL) != TB_OK) {
        return false;
    }
    bool starts =
        fill(descriptor, (uint8_t *)start, sizeof start - 1) >= 0 && tb_text_starts(start, text);
    close(descriptor);
    return starts;
}

static tb_status put(const char *path, const char *mode, tb_bytes bytes, tb_error *error) {
    FILE *file = fopen(path, mode);
    if (!file) {
        return tb_fail_errno(error, "write", path);
    }
    (void)setvbuf(file, NULL, _IONBF, 0);
    bool written = bytes.size == 0 || fwrite(bytes.data, 1, bytes.size, file) == bytes.size;
    return fclose(file) == 0 && written ? TB_OK : tb_fail_errno(error, "write", path);
}

tb_status tb_file_write(const char *path, tb_bytes bytes, tb_error *error) {
    return put(path, "wbe", bytes, error);
}

tb_status tb_file_replace(const char *path, tb_bytes bytes, tb_error *error) {
    tb_file_remove(path);
    tb_status status = put(path, "wbxe", bytes, error);
    if (status != TB_OK) {
        tb_file_remove(path); /* the disk may be full */
    }
    return status;
}

void tb_file_remove(const char *path) {
    (void)unlink(path);
}

tb_status tb_file_append(const char *path, tb_bytes bytes, tb_error *error) {
    return put(path, "abe", bytes, error);
}

tb_status tb_file_rename(const char *from, const char *to, tb_error *error) {
    return rename(from, to) == 0 ? TB_OK : tb_fail_errno(error, "rename", from);
}

tb_status tb_folder_list(tb_arena *arena, const char *path, tb_text_list *names, tb_error *error) {
    DIR *folder = opendir(path);
    if (!folder) {
        return tb_fail_errno(error, "list", path);
    }
    *names = (tb_text_list){0};
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        if (tb_text_equals(entry->d_name, ".") || tb_text_equals(entry->d_name, "..")) {
            continue;
        }
        const char *name = tb_arena_text(arena, entry->d_name);
        if (!name || !TB_PUSH(arena, names, name)) {
            break;
        }
    }
    closedir(folder);
    tb_text_list_settle(names);
    return tb_arena_status(arena, error);
}

static bool make_one_folder(const char *path) {
    return mkdir(path, 0777) == 0 || errno == EEXIST;
}

tb_status tb_folder_make(const char *path, tb_error *error) {
    char *prefix = strdup(path);
    if (!prefix) {
        return tb_fail_memory(error);
    }
    for (char *slash = strchr(prefix, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)make_one_folder(prefix); /* the last step reports what matters */
        *slash = '/';
    }
    free(prefix);
    return make_one_folder(path) ? TB_OK : tb_fail_errno(error, "create", path);
}
