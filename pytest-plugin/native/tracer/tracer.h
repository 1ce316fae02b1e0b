/* The tracer: it notes which of the project's functions run, and for whom.
 *
 * C does only what happens on every call. What a code object is, and what an event means, is asked
 * of Python once. A probe is a number that Python hands out. The interpreter's hooks are global, so
 * there is one tracer in a process, and the GIL guards its state. */
#ifndef TB_TRACER_H
#define TB_TRACER_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <stdbool.h>
#include <stdint.h>

#define TB_HAS_MONITORING (PY_VERSION_HEX >= 0x030C0000)

/* The probe that stands for "something was missed". Python gives it this number. */
#define TB_UNSEEN_PROBE 0U

/* ---- callbacks.c: calling Python without disturbing the program ---- */

/* An exception, or none, that is set aside while the tracer works. */
typedef struct {
    PyObject *type;
    PyObject *value;
    PyObject *traceback;
} tb_held_error;

tb_held_error tb_error_hold(void);
void tb_error_resume(tb_held_error error);
void tb_error_drop(tb_held_error error);

/* Calls with all tracing suspended. An ordinary exception is the tracer's own fault: it is kept,
 * the trace gets TB_UNSEEN_PROBE, and the result is NULL with no error set. An interrupt stays set.
 */
PyObject *tb_callback_call(PyObject *callback, PyObject *const *arguments, size_t count);
/* The same, for its effect. False if an interrupt is set. */
bool tb_callback_run(PyObject *callback, PyObject *const *arguments, size_t count);
/* The first fault since the last call, or None. */
PyObject *tb_callback_take_fault(void);

/* ---- credit.c: the current trace, and the work of holders ---- */

typedef struct {
    uint32_t probe; /* for a statement, the probe that stands for its file */
    uint32_t line;  /* 0 unless it is a statement */
} tb_holder_name;

typedef struct {
    uint32_t epoch;      /* counts traces, from 1 */
    size_t holder_count; /* the holders that are running, in all threads */
} tb_credit_summary;

extern tb_credit_summary tb_credit;

/* Forgets everything. The calling thread becomes the main one. `sink`, unless NULL, is called with
 * each probe that is new to the trace. */
void tb_credit_reset(PyObject *sink);
/* Adds a probe to the trace and to the innermost holder. False if an interrupt is set. */
bool tb_credit_note(uint32_t probe);
/* Marks the trace and the innermost holder as incomplete. An error that is set stays so. */
void tb_credit_miss(void);
void tb_credit_share(tb_holder_name holder, uint32_t probe);
bool tb_credit_innermost(tb_holder_name *holder);
/* `code` is NULL for a holder that Python names. `frame` is NULL unless the holder is whichever
 * statement that frame is running; it goes to tb_hook_release_frame in the end. */
void tb_credit_push(uint32_t probe, PyCodeObject *code, void *frame);
void tb_credit_pop(uint32_t probe, const PyCodeObject *code);
/* The trace as bytes of uint32. A new one begins. */
PyObject *tb_credit_take_trace(void);
/* New shared work, as bytes of uint32 triples: holder, line, probe. */
PyObject *tb_credit_take_shared(void);
/* False once anything was dropped for lack of memory. */
bool tb_credit_complete(void);

/* ---- sites.c: what each code object is ---- */

typedef enum {
    TB_ROLE_FOREIGN = 0,
    TB_ROLE_FUNCTION = 1,
    TB_ROLE_HOLDER = 2,
    TB_ROLE_BODY = 3, /* of a module or class; a callback gets the globals */
    TB_ROLE_SPY = 4,  /* a library's function; the callback gets its first two arguments */
} tb_role;

typedef struct {
    uint32_t generation; /* the start of the tracer for which the rest holds */
    tb_role role;
    uint32_t probe;
    uint32_t epoch;     /* of the last trace that got the probe */
    uint32_t repeats;   /* entries that told nothing new */
    PyObject *callback; /* lent until the tracer stops; may be NULL */
} tb_site;

/* Code whose file name is in the set `foreign_files` is foreign, with no need to ask. */
bool tb_sites_start(PyObject *classify, PyObject *foreign_files);
void tb_sites_stop(void);
/* NULL if the code has not been classified. */
tb_site *tb_site_find(PyCodeObject *code);
/* NULL on failure, with an error set only for an interrupt. */
tb_site *tb_site_classify(PyCodeObject *code, PyObject *globals);
/* Credits an entry. `frame` is needed for bodies and spies. False if an interrupt is set. */
bool tb_site_enter(tb_site *site, PyCodeObject *code, void *frame);

static inline bool tb_site_holds(const tb_site *site) {
    return site->role == TB_ROLE_HOLDER || site->role == TB_ROLE_BODY;
}

/* Whether entering the site now would tell nothing new. */
static inline bool tb_site_is_spent(const tb_site *site) {
    return site->role == TB_ROLE_FUNCTION && site->epoch == tb_credit.epoch &&
           tb_credit.holder_count == 0;
}

/* ---- hook_monitoring.c (3.12 and later) or hook_evaluation.c (3.11) ---- */

/* Raises RuntimeError if another tool has the hook. */
bool tb_hook_install(void);
void tb_hook_remove(void);
bool tb_hook_intact(void);
/* A new trace or holder begins: functions that were switched off must be seen again. */
void tb_hook_wake(void);
void tb_hook_retain_frame(void *frame);
void tb_hook_release_frame(void *frame);
int tb_hook_frame_offset(void *frame);
/* New references. An argument that the function does not have is None. */
PyObject *tb_hook_frame_globals(void *frame);
PyObject *tb_hook_frame_argument(void *frame, PyCodeObject *code, int index);

/* ---- subscripts.c (3.11): keeps calls of __getitem__ in the hook's sight ---- */

/* For any object; for the values of a namespace, which may be NULL; and for all that classes have
 * now, which may raise. */
void tb_subscripts_expose(PyObject *object);
void tb_subscripts_expose_values(PyObject *names);
bool tb_subscripts_expose_classes(void);

/* ---- events.c: audit events, and imports by name ---- */

/* `handlers` maps the names of audit events to functions that take the event's arguments. */
bool tb_events_start(PyObject *handlers);
void tb_events_stop(void);
PyObject *tb_events_tap_import(PyObject *original, PyObject *callback);

/* ---- renumber.c ---- */

PyObject *tb_renumber(PyObject *traces, size_t probe_count);

#endif
