/* The Python extension's parts. It is driven by the ops' signatures and has no code for any one op.
 * A function that fails gives false or NULL, with a Python exception set. */
#ifndef OPS_PYTHON_BINDING_H
#define OPS_PYTHON_BINDING_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION
#define NPY_TARGET_VERSION NPY_2_0_API_VERSION
#define PY_ARRAY_UNIQUE_SYMBOL ops_py_numpy_api
#ifndef OPS_PY_IMPORTS_NUMPY
#define NO_IMPORT_ARRAY
#endif
#include <numpy/arrayobject.h>

#include "infer/signature.h"
#include "python/exchange.h"

/* The callable that stands for one op. */
typedef struct py_function {
  PyObject ob_base;
  vectorcallfunc vectorcall;
  PyObject *dict, *weak_references;
  PyObject *keywords; /* Interned: the inputs' names, the attrs', then `out` and `outputs`. */
  const ops_entry *entry;
  const ops_signature *signature;
  ops_status (*round_trip)(const char *name, ops_call *call); /* Replaces the CPU kernel. */
  struct py_history *history;
} py_function;

/* As a vectorcall gives them: the values of the named ones follow the others. */
typedef struct py_arguments {
  PyObject *const *at;
  Py_ssize_t positional;
  PyObject *names;
} py_arguments;

/* An object that the call owns until it ends. */
typedef struct py_held {
  struct py_held *next;
  PyObject *object;
  PyObject *original; /* If `object` is a copy that the kernel writes: the array to copy back to. */
} py_held;

/* One call, on the stack. Only what it uses is ever initialised. */
typedef struct py_call {
  ops_call call;
  py_function *function;
  const py_arguments *given;
  const ops_signature *signature;
  ops_arg inputs[OPS_MAX_TENSORS], outputs[OPS_MAX_TENSORS];
  ops_attr attrs[OPS_MAX_ATTRS];

  int returned[OPS_MAX_TENSORS]; /* The outputs that the caller gets, in that order. */
  int returned_count;
  bool is_named;                      /* The caller chose them with `outputs=`. */
  int32_t capacity[OPS_MAX_TENSORS];  /* How many tensors each output has room for. */
  PyObject *results[OPS_MAX_TENSORS]; /* By output: what `out=` gave or NULL, then the result. */

  PyObject *host; /* Set if the tensors are another library's, and not NumPy's. */
  const dl_exchange *exchange;
  ops_device device; /* Of type 0 until a foreign tensor has been seen. */
  void *stream;
  const struct ops_team *team;
  bool takes_detour; /* It failed only because _foreign.py must see to it first. */

  size_t elements;       /* In all tensors so far. */
  PyThreadState *thread; /* Set while the GIL is released. */
  py_held *held;
  void **blocks; /* Heap blocks, each starting with a pointer to the one before. */
  size_t used;
  _Alignas(16) char room[4096];
} py_call;

/* call.c */
void py_begin(py_call *call, py_function *function);
void py_end(py_call *call);
void *py_allocate(py_call *call, size_t count, size_t item_size);
/* Takes over a reference, and gives the object back. NULL passes through. */
PyObject *py_hold(py_call *call, PyObject *object);
/* Room for `count` tensors on the CPU, with their shapes and strides. */
bool py_make_tensors(py_call *call, ops_arg *arg, Py_ssize_t count);
/* Raises `type` with the op's name before the message. Always false. */
bool py_fail(const py_call *call, PyObject *type, const char *format, ...);
/* Calls `run` until it has room enough. OPS_UNKNOWN counts as success. */
bool py_run(py_call *call, ops_status (*run)(py_call *call));
/* The place of `name` in `keywords`, or -1. It sets no exception. */
int py_find_keyword(const py_function *function, PyObject *name);

/* Fills a slot of a new tuple, or gives the tuple up if `item` is NULL. Takes over `item`. */
static inline void py_fill(PyObject **tuple, Py_ssize_t index, PyObject *item) {
  if (item)
    PyTuple_SET_ITEM(*tuple, index, item);
  else
    Py_CLEAR(*tuple);
}

/* dtypes.c */
/* OPS_TYPE_COUNT for a dtype that the library lacks. It sets no exception. */
ops_type py_type_of(const PyArray_Descr *descr);
/* A new reference. */
PyArray_Descr *py_descr_of(ops_type type);

/* attrs.c */
bool py_add_attr(py_call *call, int number, PyObject *value);

/* arrays.c */
/* Points a tensor at an array, or at a copy of it if a tensor cannot describe its layout. */
bool py_describe(py_call *call, ops_tensor *tensor, PyObject *array, const char *name,
                 bool is_written);
/* Refuses what is not a plain enough array, or is read-only and would be written. */
bool py_check_array(py_call *call, PyObject *object, const char *name, bool is_written);
bool py_copy_back(py_call *call);
PyObject *py_shape_tuple(const ops_tensor *tensor);

/* inputs.c, dtype_rules.c */
PyObject *py_dtype_rules(PyObject *function, PyObject *unused);
bool py_add_inputs(py_call *call, PyObject *const *given);

/* outputs.c */
/* `names` is what `outputs=` gave, or NULL. */
bool py_choose_outputs(py_call *call, PyObject *names);
bool py_take_out(py_call *call, PyObject *out);
bool py_provide_outputs(py_call *call);
PyObject *py_result(py_call *call);

/* routes.c */
PyObject *py_accept_tensors(PyObject *module, PyObject *args);
PyObject *py_offer_team(PyObject *module, PyObject *path);
void py_use_host(py_call *call, PyObject *host);
/* False, with no exception set, if the call must take the detour through _foreign.py. */
bool py_goes_straight(py_call *call, PyObject *const *given);
PyObject *py_detour(PyObject *function, PyObject *const *args, size_t flags, PyObject *names);
bool py_is_conjugate(PyObject *tensor);
/* A new reference to a function of _foreign.py. */
PyObject *py_foreign_function(const char *name);

/* foreign.c */
bool py_describe_foreign(py_call *call, ops_tensor *tensor, PyObject *object, const char *name);
/* The call holds the result, and `tensor` describes it. */
PyObject *py_new_foreign(py_call *call, ops_tensor *tensor, const char *name);
/* As py_run, with the tensors' device current and its stream in the call. */
bool py_run_on_device(py_call *call, ops_status (*run)(py_call *call));

/* repeats.c */
/* The result of a call that is like an earlier one, or else NULL with no exception set. */
PyObject *py_repeat(py_function *function, const py_arguments *given);
/* NULL if the call is not one to remember. Otherwise py_remember follows its success. */
struct ops_replay *py_room_to_record(const py_call *call);
void py_remember(const py_call *call);
void py_forget_calls(py_function *function);

/* sizes.c */
bool py_cut_outputs(py_call *call);

/* buffers.c */
bool py_init_buffers(void);
PyObject *py_new_array(py_call *call, const ops_tensor *tensor, const char *name);

/* function.c, inference.c */
extern PyTypeObject py_function_type;
PyObject *py_infer(PyObject *function, PyObject *args);

/* scalars.c: a new array for a Python number that an array's dtype plainly decides, or else NULL
 * with no error set. */
PyObject *py_number_like_partner(const ops_signature *signature, PyObject *const *given, int input);

/* blas.c */
PyObject *py_offer_blas(PyObject *module, PyObject *path);

#endif
