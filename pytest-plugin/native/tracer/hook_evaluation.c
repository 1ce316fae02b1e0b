/* Python 3.11: the frame evaluation hook. It is far cheaper than a profile function, and leaves
 * sys.settrace and sys.setprofile to coverage tools, debuggers and profilers. */
#include "tracer.h"

#if !TB_HAS_MONITORING

#include <internal/pycore_frame.h>
#include <pthread.h>

static PyInterpreterState *interpreter; /* NULL while the hook is not installed */

/* Finding the stack is slow for the main thread, and even thread-local storage shows in a profile,
 * so the latest thread's answer is kept at hand. */
static _Thread_local uintptr_t own_stack_floor;
static uint64_t latest_thread;
static uintptr_t latest_stack_floor;

static PyObject *evaluate(PyThreadState *thread, _PyInterpreterFrame *frame, int throwing);

/* The middle of this thread's stack, which grows downwards. */
static uintptr_t find_stack_floor(void) {
#ifdef __APPLE__
    pthread_t self = pthread_self();
    return (uintptr_t)pthread_get_stackaddr_np(self) - pthread_get_stacksize_np(self) / 2;
#else
    pthread_attr_t attributes;
    void *lowest = NULL;
    size_t size = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) {
        return (uintptr_t)__builtin_frame_address(0) - (uintptr_t)256 * 1024;
    }
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
    return (uintptr_t)lowest + size / 2;
#endif
}

static bool stack_is_low(const PyThreadState *thread) {
    if (thread->id != latest_thread) {
        if (!own_stack_floor) {
            own_stack_floor = find_stack_floor();
        }
        latest_thread = thread->id;
        latest_stack_floor = own_stack_floor;
    }
    return (uintptr_t)__builtin_frame_address(0) < latest_stack_floor;
}

/* Under a hook every Python call uses the C stack, and without one none does. Recursion that plain
 * Python survives must not crash, so the hook steps aside until this frame returns. */
static PyObject *evaluate_unseen(PyThreadState *thread, _PyInterpreterFrame *frame, int throwing) {
    tb_credit_miss();
    _PyInterpreterState_SetEvalFrameFunc(thread->interp, _PyEval_EvalFrameDefault);
    PyObject *result = _PyEval_EvalFrameDefault(thread, frame, throwing);
    if (interpreter &&
        _PyInterpreterState_GetEvalFrameFunc(interpreter) == _PyEval_EvalFrameDefault) {
        _PyInterpreterState_SetEvalFrameFunc(interpreter, evaluate);
        tb_credit_miss();
    }
    return result;
}

static bool hides_subscripts(void) {
    return Py_Version < 0x030b0400;
}

/* Credits an entry, and returns the site or NULL. Sets `throwing` if an interrupt came. */
static tb_site *enter(tb_site *site, _PyInterpreterFrame *frame, int *throwing) {
    tb_held_error thrown = tb_error_hold();
    if (hides_subscripts()) {
        tb_subscripts_expose((PyObject *)frame->f_func);
    }
    if (!site) {
        site = tb_site_classify(frame->f_code, frame->f_globals);
    }
    if (site ? !tb_site_enter(site, frame->f_code, frame) : PyErr_Occurred() != NULL) {
        tb_error_drop(thrown);
        *throwing = 1;
        return NULL;
    }
    tb_error_resume(thrown);
    return site;
}

/* Kept out of line, so that the common case ends in a tail call. */
__attribute__((noinline)) static PyObject *
evaluate_seen(PyThreadState *thread, _PyInterpreterFrame *frame, int throwing, tb_site *site) {
    site = enter(site, frame, &throwing);
    if (!site && throwing && frame->owner != FRAME_OWNED_BY_GENERATOR) {
        return NULL; /* The frame has not begun, so it cannot handle the interrupt. */
    }
    if (!site || !tb_site_holds(site)) {
        return _PyEval_EvalFrameDefault(thread, frame, throwing);
    }
    uint32_t probe = site->probe;
    const PyCodeObject *code = frame->f_code;
    PyObject *result = _PyEval_EvalFrameDefault(thread, frame, throwing);
    tb_credit_pop(probe, code);
    return result;
}

static inline PyObject *evaluate_any(PyThreadState *thread, _PyInterpreterFrame *frame,
                                     int throwing) {
    if (thread->tracing || !interpreter) {
        return _PyEval_EvalFrameDefault(thread, frame, throwing);
    }
    if (stack_is_low(thread)) {
        return evaluate_unseen(thread, frame, throwing);
    }
    tb_site *site = tb_site_find(frame->f_code);
    if (site && (site->role == TB_ROLE_FOREIGN || tb_site_is_spent(site))) {
        return _PyEval_EvalFrameDefault(thread, frame, throwing);
    }
    return evaluate_seen(thread, frame, throwing, site);
}

/* A module or a class. A function that it defines may be hidden from its very first call. */
__attribute__((noinline)) static PyObject *evaluate_body(PyThreadState *thread,
                                                         _PyInterpreterFrame *frame, int throwing) {
    PyObject *names = Py_XNewRef(frame->f_locals);
    PyObject *result = evaluate_any(thread, frame, throwing);
    tb_subscripts_expose_values(names);
    Py_XDECREF(names);
    return result;
}

static PyObject *evaluate(PyThreadState *thread, _PyInterpreterFrame *frame, int throwing) {
    return !(frame->f_code->co_flags & CO_OPTIMIZED) && hides_subscripts()
               ? evaluate_body(thread, frame, throwing)
               : evaluate_any(thread, frame, throwing);
}

bool tb_hook_install(void) {
    PyInterpreterState *current = PyInterpreterState_Get();
    if (_PyInterpreterState_GetEvalFrameFunc(current) != _PyEval_EvalFrameDefault) {
        PyErr_SetString(PyExc_RuntimeError, "a debugger or compiler evaluates Python's frames");
        return false;
    }
    if (hides_subscripts() && !tb_subscripts_expose_classes()) {
        return false;
    }
    interpreter = current;
    _PyInterpreterState_SetEvalFrameFunc(interpreter, evaluate);
    return true;
}

bool tb_hook_intact(void) {
    return interpreter && _PyInterpreterState_GetEvalFrameFunc(interpreter) == evaluate;
}

void tb_hook_remove(void) {
    if (tb_hook_intact()) {
        _PyInterpreterState_SetEvalFrameFunc(interpreter, _PyEval_EvalFrameDefault);
    }
    interpreter = NULL;
}

/* Nothing sleeps under this hook. */
void tb_hook_wake(void) {
}

/* A frame outlives the call that evaluates it, so it needs no reference. */
void tb_hook_retain_frame(void *Py_UNUSED(frame)) {
}

void tb_hook_release_frame(void *Py_UNUSED(frame)) {
}

int tb_hook_frame_offset(void *frame) {
    _PyInterpreterFrame *running = frame;
    return _PyInterpreterFrame_LASTI(running) * (int)sizeof(_Py_CODEUNIT);
}

PyObject *tb_hook_frame_globals(void *frame) {
    return Py_NewRef(((_PyInterpreterFrame *)frame)->f_globals);
}

PyObject *tb_hook_frame_argument(void *frame, PyCodeObject *code, int index) {
    _PyInterpreterFrame *starting = frame;
    PyObject *value = index < code->co_argcount ? starting->localsplus[index] : NULL;
    return Py_NewRef(value ? value : Py_None);
}

#endif
