/* The project's code as it is on disk: finding it, and reading what has changed. */
#ifndef TB_ENGINE_SOURCES_H
#define TB_ENGINE_SOURCES_H

#include "domain/outline.h"
#include "engine/places.h"
#include "engine/stamps.h"
#include "scan/archive.h"

/* A source or class file, or a resource on the class path. */
typedef struct {
    tb_input input;
    const char *path;              /* of the file, or of the jar that holds it */
    const tb_archive_entry *entry; /* in a jar */
    tb_file_info info;
    const tb_outline *outline; /* NULL until it is scanned or loaded */
    bool scanned;              /* in this session, so the store may lack the outline */
    bool is_overtaken;         /* the outline is that of a later version than the input's */
    bool unreadable;
} tb_source;

typedef TB_LIST(tb_source) tb_source_list;

typedef struct {
    tb_source_list all;
    tb_map by_key;      /* sources only */
    tb_map by_identity; /* for a file that was loaded through a link */
} tb_sources;

/* These list files without their `info`, except for those in jars. The first also adds the inputs
 * that have no file of their own to `content`. */
tb_status tb_sources_find_python(tb_places *places, tb_source_list *found, tb_content *content,
                                 tb_error *error);
tb_status tb_sources_find_jvm(tb_places *places, tb_source_list *found, tb_error *error);

/* Looks each of those up on the disk, and adds it. The list's memory becomes that of `sources`. */
void tb_sources_take(tb_arena *arena, tb_sources *sources, tb_source_list found, unsigned threads);

/* Adds a source, unless one with its name came first. Resources may repeat. */
void tb_sources_add(tb_arena *arena, tb_sources *sources, tb_source source);

/* Gives each its version and meaning, reading only those that the stamps do not know. */
tb_status tb_sources_read(tb_arena *arena, tb_sources *sources, tb_stamps *stamps, unsigned threads,
                          tb_error *error);

/* Reads one, and scans it unless `known` (which may be NULL) has its version. A file that cannot be
 * read gets a version that no other has, so that it always counts as changed. Fails only for lack
 * of memory. */
tb_status tb_source_read(tb_arena *arena, const tb_stamps *known, tb_source *source,
                         tb_error *error);

static inline tb_source *tb_sources_at(const tb_sources *sources, uint32_t index) {
    return index == TB_NONE ? NULL : &sources->all.items[index];
}

#endif
