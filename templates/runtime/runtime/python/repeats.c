/* Remembers an op's last few small calls, so that another like one of them goes straight to the
 * kernel. Only how to run is kept, never a result. The GIL is held throughout. */
#include "python/binding.h"

#include "cpu/replay.h"

enum { MOST_CALLS = 4, MOST_ARGUMENTS = 12, MOST_SETTING_BYTES = 64 };

/* The dtype and layout of one view's array. */
typedef struct form {
  PyArray_Descr *descr;
  npy_intp strides[OPS_MAX_RANK];
  size_t setting_size; /* Above 0 if inference read its values, which are these. */
  char setting[MOST_SETTING_BYTES];
} form;

typedef struct past_call {
  bool is_valid, returns_tuple;
  Py_ssize_t positional, argument_count, result_count;
  PyObject *names;
  /* For each argument: the very object that it must be, or else NULL and the view that it fills. */
  PyObject *constants[MOST_ARGUMENTS];
  int argument_views[MOST_ARGUMENTS], result_views[OPS_REPLAY_TENSORS];
  form forms[OPS_REPLAY_TENSORS];
  ops_replay replay;
} past_call;

struct py_history {
  int next;
  past_call calls[MOST_CALLS];
};

static void forget(past_call *past) {
  past->is_valid = false;
  Py_CLEAR(past->names);
  for (int k = 0; k < MOST_ARGUMENTS; k++)
    Py_CLEAR(past->constants[k]);
  for (int v = 0; v < OPS_REPLAY_TENSORS; v++)
    Py_CLEAR(past->forms[v].descr);
}

void py_forget_calls(py_function *function) {
  for (int n = 0; function->history && n < MOST_CALLS; n++)
    forget(&function->history->calls[n]);
  PyMem_Free(function->history);
}

static bool is_constant(PyObject *object) {
  if (!PyTuple_CheckExact(object))
    return object == Py_None || PyBool_Check(object) || PyLong_CheckExact(object) ||
           PyFloat_CheckExact(object) || PyUnicode_CheckExact(object);
  for (Py_ssize_t n = 0; n < PyTuple_GET_SIZE(object); n++)
    if (PyTuple_Check(PyTuple_GET_ITEM(object, n)) || !is_constant(PyTuple_GET_ITEM(object, n)))
      return false;
  return true;
}

static Py_ssize_t count_of(const py_arguments *given) {
  return given->positional + (given->names ? PyTuple_GET_SIZE(given->names) : 0);
}

static int keyword_of(const py_function *function, const py_arguments *given, Py_ssize_t k) {
  if (k < given->positional)
    return (int)k;
  return py_find_keyword(function, PyTuple_GET_ITEM(given->names, k - given->positional));
}

/* Whether its inputs are plain arrays that it only reads, and all else is constant. */
static bool is_plain(const py_call *call, const py_arguments *given) {
  const ops_signature *signature = call->signature;
  for (int o = 0; o < signature->output_count; o++)
    if (signature->outputs[o].flags & (OPS_VARIADIC | OPS_TRUE_SHAPES))
      return false;
  for (Py_ssize_t k = 0; k < count_of(given); k++) {
    int n = keyword_of(call->function, given, k);
    PyObject *object = given->at[k];
    bool is_fit = n >= signature->input_count
                      ? is_constant(object)
                      : object == Py_None || (PyArray_CheckExact(object) &&
                                              !(signature->inputs[n].flags & OPS_MUTABLE));
    if (!is_fit)
      return false;
  }
  return count_of(given) <= MOST_ARGUMENTS;
}

ops_replay *py_room_to_record(const py_call *call) {
  py_function *function = call->function;
  if (call->host || function->round_trip || !is_plain(call, call->given))
    return NULL;
  if (!function->history && !(function->history = PyMem_Calloc(1, sizeof *function->history)))
    return NULL;
  past_call *past = &function->history->calls[function->history->next];
  forget(past);
  past->replay.run = NULL;
  return &past->replay;
}

/* False if the kernel saw a copy of the array, or if inference read too much of it. */
static bool note_form(past_call *past, int64_t view, PyObject *object, bool is_setting) {
  PyArrayObject *array = (PyArrayObject *)object;
  form *own = &past->forms[view];
  own->descr = (PyArray_Descr *)Py_NewRef(PyArray_DESCR(array));
  own->setting_size = is_setting ? (size_t)PyArray_NBYTES(array) : 0;
  if (past->replay.views[view].data != PyArray_DATA(array) ||
      own->setting_size > MOST_SETTING_BYTES || (is_setting && !PyArray_IS_C_CONTIGUOUS(array)))
    return false;
  for (int d = 0; d < PyArray_NDIM(array); d++)
    own->strides[d] = PyArray_STRIDE(array, d);
  memcpy(own->setting, PyArray_DATA(array), own->setting_size);
  return true;
}

void py_remember(const py_call *call) {
  const py_function *function = call->function;
  const py_arguments *given = call->given;
  past_call *past = &function->history->calls[function->history->next];
  const ops_signature *signature = call->signature;
  const int64_t *first = past->replay.first, *results = first + signature->input_count;
  if (!past->replay.run || results[signature->output_count] - *results != call->returned_count)
    return;
  for (Py_ssize_t k = 0; k < count_of(given); k++) {
    int n = keyword_of(function, given, k);
    if (!PyArray_CheckExact(given->at[k]))
      past->constants[k] = Py_NewRef(given->at[k]);
    else if (!note_form(past, past->argument_views[k] = (int)first[n], given->at[k],
                        signature->inputs[n].flags & OPS_VALUE_DEPENDENT))
      return;
  }
  for (int r = 0; r < call->returned_count; r++) {
    int output = call->returned[r];
    if (!note_form(past, past->result_views[r] = (int)results[output], call->results[output],
                   false))
      return;
  }
  past->names = Py_XNewRef(given->names);
  past->positional = given->positional;
  past->argument_count = count_of(given);
  past->result_count = call->returned_count;
  past->returns_tuple = call->is_named || call->returned_count > 1;
  past->is_valid = call->returned_count > 0;
  function->history->next = (function->history->next + 1) % MOST_CALLS;
}

static bool take_array(ops_view *view, const form *own, PyObject *object) {
  PyArrayObject *array = (PyArrayObject *)object;
  if (!PyArray_CheckExact(object) || PyArray_DESCR(array) != own->descr ||
      PyArray_NDIM(array) != view->ndim)
    return false;
  for (int d = 0; d < view->ndim; d++)
    if (PyArray_DIM(array, d) != view->shape[d] || PyArray_STRIDE(array, d) != own->strides[d])
      return false;
  view->data = PyArray_DATA(array);
  return ops_is_aligned(view) &&
         !(own->setting_size && memcmp(view->data, own->setting, own->setting_size));
}

static bool take_arguments(past_call *past, const py_arguments *given) {
  if (!past->is_valid || past->positional != given->positional || past->names != given->names)
    return false;
  for (Py_ssize_t k = 0; k < past->argument_count; k++) {
    int v = past->argument_views[k];
    if (past->constants[k] ? past->constants[k] != given->at[k]
                           : !take_array(&past->replay.views[v], &past->forms[v], given->at[k]))
      return false;
  }
  return true;
}

static PyObject *new_result(past_call *past, Py_ssize_t number) {
  const form *own = &past->forms[past->result_views[number]];
  ops_view *view = &past->replay.views[past->result_views[number]];
  npy_intp dims[OPS_MAX_RANK];
  for (int d = 0; d < view->ndim; d++)
    dims[d] = (npy_intp)view->shape[d];
  /* NumPy takes longer to check strides than to work them out. */
  const npy_intp *strides = ops_is_dense(view) ? NULL : own->strides;
  PyObject *array = PyArray_NewFromDescr(&PyArray_Type, (PyArray_Descr *)Py_NewRef(own->descr),
                                         (int)view->ndim, dims, strides, NULL, 0, NULL);
  view->data = array ? PyArray_DATA((PyArrayObject *)array) : NULL;
  return array;
}

PyObject *py_repeat(py_function *function, const py_arguments *given) {
  for (int n = 0; function->history && n < MOST_CALLS; n++) {
    past_call *past = &function->history->calls[n];
    if (!take_arguments(past, given))
      continue;
    PyObject *result = past->returns_tuple ? PyTuple_New(past->result_count) : new_result(past, 0);
    for (Py_ssize_t r = 0; past->returns_tuple && result && r < past->result_count; r++)
      py_fill(&result, r, new_result(past, r));
    if (result && ops_repeat(&past->replay) == OPS_OK)
      return result;
    /* The ordinary way then finds the same error, and explains it. */
    Py_XDECREF(result);
    PyErr_Clear();
    break;
  }
  return NULL;
}
