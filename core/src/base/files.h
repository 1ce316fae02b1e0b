/* The file system. */
#ifndef TB_BASE_FILES_H
#define TB_BASE_FILES_H

#include "base/bytes.h"
#include "base/list.h"

typedef enum {
    TB_FILE_ABSENT,
    TB_FILE_REGULAR,
    TB_FILE_FOLDER,
    TB_FILE_OTHER, /* a device or pipe, or something that may not be looked at */
} tb_file_kind;

typedef struct {
    tb_file_kind kind;
    uint64_t size;
    uint64_t identity;  /* equal for two paths that lead to the same file */
    uint64_t stamp;     /* a hash of identity, size and times: it differs after any write */
    int64_t touched_ns; /* when the file last changed in any way, on the wall clock */
} tb_file_info;

/* Follows links. */
tb_file_info tb_file_stat(const char *path);

/* Reads a regular file of at most `limit` bytes. The bytes are followed by a NUL. */
tb_status tb_file_read(tb_arena *arena, const char *path, size_t limit, tb_bytes *bytes,
                       tb_error *error);

/* Hashes a regular file of any size, in little memory. */
tb_status tb_file_hash(const char *path, uint64_t *hash, tb_error *error);

/* What tb_file_hash gives for a file with these bytes. */
uint64_t tb_file_hash_bytes(tb_bytes bytes);

/* Whether a regular file begins with this text, which has at most 64 bytes. */
bool tb_file_starts(const char *path, const char *text);

tb_status tb_file_write(const char *path, tb_bytes bytes, tb_error *error);
/* Makes a new file in the place of whatever was there, so that no link is followed. */
tb_status tb_file_replace(const char *path, tb_bytes bytes, tb_error *error);
void tb_file_remove(const char *path);
/* In one piece, so that several writers do not mix their bytes. */
tb_status tb_file_append(const char *path, tb_bytes bytes, tb_error *error);
tb_status tb_file_rename(const char *from, const char *to, tb_error *error);

/* The names in a folder, sorted by their bytes. */
tb_status tb_folder_list(tb_arena *arena, const char *path, tb_text_list *names, tb_error *error);

/* Makes a folder and its parents, unless they exist. */
tb_status tb_folder_make(const char *path, tb_error *error);

#endif
