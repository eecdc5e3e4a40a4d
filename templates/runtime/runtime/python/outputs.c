/* A call's outputs: which are wanted, where they go, and what is returned. */
#include "python/binding.h"

/* Room for a variadic output. Inference asks for more if it needs it. */
enum { FIRST_CAPACITY = 8 };

static bool is_list_or_tuple(PyObject *object) {
  return PyTuple_Check(object) || PyList_Check(object);
}

static bool read_names(py_call *call, PyObject *names, uint64_t *named) {
  const ops_signature *signature = call->signature;
  if (!is_list_or_tuple(names))
    return py_fail(call, PyExc_TypeError, "outputs must be a tuple of names, found %.80R", names);
  for (Py_ssize_t n = 0; n < PySequence_Fast_GET_SIZE(names); n++) {
    PyObject *name = PySequence_Fast_GET_ITEM(names, n);
    int o = PyUnicode_Check(name) ? 0 : signature->output_count;
    while (o < signature->output_count &&
           PyUnicode_CompareWithASCIIString(name, signature->outputs[o].name))
      o++;
    if (o == signature->output_count || (signature->outputs[o].flags & OPS_TRUE_SHAPES))
      return py_fail(call, PyExc_ValueError, "there is no output %.80R", name);
    if (*named >> o & 1)
      return py_fail(call, PyExc_ValueError, "the output %R is named twice", name);
    *named |= UINT64_C(1) << o;
    call->returned[call->returned_count++] = o;
  }
  return true;
}

bool py_choose_outputs(py_call *call, PyObject *names) {
  uint64_t named = 0;
  call->returned_count = 0;
  call->is_named = names && names != Py_None;
  if (call->is_named && !read_names(call, names, &named))
    return false;
  for (int o = 0; o < call->signature->output_count; o++) {
    unsigned flags = call->signature->outputs[o].flags;
    bool is_wanted = !(flags & OPS_OPTIONAL) || (named >> o & 1);
    if (is_wanted && !call->is_named && !(flags & OPS_TRUE_SHAPES))
      call->returned[call->returned_count++] = o;
    call->results[o] = NULL;
    call->capacity[o] = !is_wanted ? 0 : flags & OPS_VARIADIC ? FIRST_CAPACITY : 1;
    if (!py_make_tensors(call, &call->outputs[o], call->capacity[o]))
      return false;
  }
  return true;
}

static bool is_variadic(const py_call *call, int output) {
  return call->signature->outputs[output].flags & OPS_VARIADIC;
}

static bool set_target(py_call *call, int output, PyObject *target) {
  if (target == Py_None)
    return true;
  if (is_variadic(call, output)) {
    if (!is_list_or_tuple(target))
      return py_fail(call, PyExc_TypeError, "out must give a tuple of arrays for %s, found %s",
                     call->signature->outputs[output].name, Py_TYPE(target)->tp_name);
    target = py_hold(call, PySequence_Tuple(target));
  }
  call->results[output] = target;
  return target;
}

bool py_take_out(py_call *call, PyObject *out) {
  if (!out || out == Py_None)
    return true;
  if (ops_finds_sizes(call->signature))
    return py_fail(call, PyExc_TypeError, "it takes no out, as only running it finds the shapes");
  int count = call->returned_count;
  if (count == 1 &&
      (!is_list_or_tuple(out) || (!call->is_named && is_variadic(call, call->returned[0]))))
    return set_target(call, call->returned[0], out);
  if (!is_list_or_tuple(out))
    return py_fail(call, PyExc_TypeError, "out must be a tuple of %d arrays, found %s", count,
                   Py_TYPE(out)->tp_name);
  PyObject *targets = py_hold(call, PySequence_Tuple(out));
  if (!targets)
    return false;
  if (PyTuple_GET_SIZE(targets) != count)
    return py_fail(call, PyExc_ValueError, "out must have one item for each output: %d, found %zd",
                   count, PyTuple_GET_SIZE(targets));
  for (int r = 0; r < count; r++)
    if (!set_target(call, call->returned[r], PyTuple_GET_ITEM(targets, r)))
      return false;
  return true;
}

static bool check_target(py_call *call, const ops_tensor *tensor, PyObject *target,
                         const char *name) {
  if (!py_check_array(call, target, "out", true))
    return false;
  PyArrayObject *array = (PyArrayObject *)target;
  ops_type type = ops_type_of(tensor->dtype);
  if (py_type_of(PyArray_DESCR(array)) != type)
    return py_fail(call, PyExc_TypeError, "the output %s has dtype %s, but out has %S", name,
                   ops_types[type].name, PyArray_DESCR(array));
  bool same = PyArray_NDIM(array) == tensor->ndim;
  for (int d = 0; same && d < tensor->ndim; d++)
    same = PyArray_DIM(array, d) == tensor->shape[d];
  if (same)
    return true;
  PyObject *expected = py_hold(call, py_shape_tuple(tensor));
  PyObject *got = expected ? py_hold(call, PyObject_GetAttrString(target, "shape")) : NULL;
  return got && py_fail(call, PyExc_ValueError, "the output %s has shape %R, but out has %R", name,
                        expected, got);
}

/* The array for one inferred tensor: `target` if it suits, or a new one. The call holds it. */
static PyObject *provide(py_call *call, ops_tensor *tensor, PyObject *target, const char *name) {
  if (call->host && !target)
    return py_new_foreign(call, tensor, name);
  /* The launch checks the dtype and shape of a foreign one. */
  if (target && !call->host && !check_target(call, tensor, target, name))
    return NULL;
  PyObject *array = target ? target : py_hold(call, py_new_array(call, tensor, name));
  return array && py_describe(call, tensor, array, name, true) ? array : NULL;
}

static PyObject *provide_each(py_call *call, ops_arg *output, PyObject *targets, const char *name) {
  if (targets && PyTuple_GET_SIZE(targets) != output->count) {
    py_fail(call, PyExc_ValueError, "the output %s has %d tensors, but out has %zd", name,
            (int)output->count, PyTuple_GET_SIZE(targets));
    return NULL;
  }
  PyObject *arrays = targets ? targets : py_hold(call, PyTuple_New(output->count));
  for (int32_t p = 0; arrays && p < output->count; p++) {
    PyObject *target = targets ? PyTuple_GET_ITEM(targets, p) : NULL;
    PyObject *array = provide(call, &output->tensors[p], target, name);
    if (!array)
      return NULL;
    if (!targets)
      PyTuple_SET_ITEM(arrays, p, Py_NewRef(array));
  }
  return arrays;
}

bool py_provide_outputs(py_call *call) {
  for (int o = 0; o < call->signature->output_count; o++) {
    if (!call->capacity[o])
      continue;
    const char *name = call->signature->outputs[o].name;
    PyObject **result = &call->results[o];
    *result = is_variadic(call, o) ? provide_each(call, &call->outputs[o], *result, name)
                                   : provide(call, call->outputs[o].tensors, *result, name);
    if (!*result)
      return false;
  }
  return true;
}

PyObject *py_result(py_call *call) {
  int count = call->returned_count;
  if (!call->is_named && count <= 1)
    return Py_NewRef(count ? call->results[call->returned[0]] : Py_None);
  PyObject *results = PyTuple_New(count);
  for (int r = 0; results && r < count; r++)
    PyTuple_SET_ITEM(results, r, Py_NewRef(call->results[call->returned[r]]));
  return results;
}
