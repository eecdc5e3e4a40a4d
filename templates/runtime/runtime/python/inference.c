/* The C inference, called from Python so that tests can compare the two. */
#include "python/binding.h"

/* Reads (dtype name, dimensions or None, dense array or None). */
static bool read_tensor(py_call *call, PyObject *info, ops_tensor *tensor) {
  const char *dtype;
  PyObject *shape, *value;
  if (!PyArg_Parse(info, "(sOO)", &dtype, &shape, &value))
    return false;
  for (int type = 0; type < OPS_TYPE_COUNT; type++)
    if (strcmp(ops_types[type].name, dtype) == 0)
      tensor->dtype = ops_types[type].dtype;
  if (PyArray_Check(value))
    return py_describe(call, tensor, value, "a value", false);
  tensor->ndim = OPS_UNKNOWN_RANK;
  if (shape == Py_None)
    return true;
  Py_ssize_t ndim = PyTuple_Size(shape);
  if (ndim < 0 || !(tensor->shape = py_allocate(call, (size_t)ndim, sizeof(int64_t))))
    return false;
  tensor->ndim = (int32_t)ndim;
  for (Py_ssize_t d = 0; d < ndim; d++)
    if ((tensor->shape[d] = PyLong_AsLongLong(PyTuple_GET_ITEM(shape, d))) == -1 &&
        PyErr_Occurred())
      return false;
  return true;
}

static bool read_inputs(py_call *call, PyObject *inputs) {
  Py_ssize_t count = PyTuple_GET_SIZE(inputs);
  ops_arg *args = py_allocate(call, (size_t)count, sizeof *args);
  call->call.inputs = args;
  call->call.input_count = (int32_t)count;
  for (Py_ssize_t i = 0; args && i < count; i++) {
    PyObject *parts = PyTuple_GET_ITEM(inputs, i);
    if (PyTuple_Size(parts) < 0 || !py_make_tensors(call, &args[i], PyTuple_GET_SIZE(parts)))
      return false;
    for (int32_t p = 0; p < args[i].count; p++)
      if (!read_tensor(call, PyTuple_GET_ITEM(parts, p), &args[i].tensors[p]))
        return false;
  }
  return args;
}

static bool read_attrs(py_call *call, PyObject *attrs) {
  const ops_signature *signature = call->signature;
  PyObject *name;
  for (Py_ssize_t place = 0; PyDict_Next(attrs, &place, &name, NULL);) {
    int a = py_find_keyword(call->function, name) - signature->input_count;
    if (a < 0 || a >= signature->attr_count)
      return py_fail(call, PyExc_TypeError, "there is no attr %R", name);
  }
  for (int a = 0; a < signature->attr_count; a++)
    if (!py_add_attr(call, a, PyDict_GetItemString(attrs, signature->attrs[a].fallback.name)))
      return false;
  return true;
}

static PyObject *show_tensor(const ops_tensor *tensor) {
  PyObject *shape = tensor->ndim < 0 ? Py_NewRef(Py_None) : py_shape_tuple(tensor);
  return Py_BuildValue("sN", ops_types[ops_type_of(tensor->dtype)].name, shape);
}

/* A tuple of tensors for a variadic output, or None while their number is unknown. */
static PyObject *show_output(const py_call *call, int o) {
  const ops_arg *output = &call->outputs[o];
  if (!(call->signature->outputs[o].flags & OPS_VARIADIC))
    return show_tensor(output->tensors);
  if (output->count < 0)
    Py_RETURN_NONE;
  PyObject *parts = PyTuple_New(output->count);
  for (int32_t p = 0; parts && p < output->count; p++)
    py_fill(&parts, p, show_tensor(&output->tensors[p]));
  return parts;
}

static ops_status run_inference(py_call *call) { return call->function->entry->infer(&call->call); }

PyObject *py_infer(PyObject *function, PyObject *args) {
  PyObject *inputs, *attrs, *names;
  if (!PyArg_ParseTuple(args, "O!O!O", &PyTuple_Type, &inputs, &PyDict_Type, &attrs, &names))
    return NULL;
  py_call call;
  py_begin(&call, (py_function *)function);
  bool done = read_attrs(&call, attrs) && read_inputs(&call, inputs) &&
              py_choose_outputs(&call, names) && py_run(&call, run_inference);
  for (int r = 0; done && r < call.returned_count; r++) {
    int o = call.returned[r];
    done = (call.results[o] = py_hold(&call, show_output(&call, o))) != NULL;
  }
  call.is_named = true; /* So that the result is always a tuple. */
  PyObject *result = done ? py_result(&call) : NULL;
  py_end(&call);
  return result;
}
