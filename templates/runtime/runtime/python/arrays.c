/* NumPy arrays as tensors. */
#include "python/binding.h"

/* No array is masked unless numpy.ma has been imported, which is too slow to do here. */
static int is_masked(PyObject *object) {
  PyObject *module = PyDict_GetItemString(PyImport_GetModuleDict(), "numpy.ma");
  if (!module)
    return 0;
  PyObject *type = PyObject_GetAttrString(module, "MaskedArray");
  int found = type ? PyObject_IsInstance(object, type) : -1;
  Py_XDECREF(type);
  return found;
}

bool py_check_array(py_call *call, PyObject *object, const char *name, bool is_written) {
  if (!PyArray_Check(object))
    return py_fail(call, PyExc_TypeError,
                   "%s is written in place, so it must be an array, found %s", name,
                   Py_TYPE(object)->tp_name);
  int masked = PyArray_CheckExact(object) ? 0 : is_masked(object);
  if (masked)
    return masked > 0 &&
           py_fail(call, PyExc_TypeError, "%s is a masked array, whose mask would be lost", name);
  if (is_written && !PyArray_ISWRITEABLE((PyArrayObject *)object))
    return py_fail(call, PyExc_ValueError, "%s is written in place, but is read-only", name);
  return true;
}

/* False if a stride is not a whole number of elements. */
static bool copy_layout(ops_tensor *tensor, PyArrayObject *array) {
  npy_intp item_size = PyArray_ITEMSIZE(array), stray = 0;
  int shift = __builtin_ctz((unsigned)item_size);
  tensor->data = PyArray_DATA(array);
  tensor->ndim = PyArray_NDIM(array);
  tensor->strides = tensor->shape + tensor->ndim;
  for (int d = 0; d < tensor->ndim; d++) {
    tensor->shape[d] = PyArray_DIM(array, d);
    tensor->strides[d] = PyArray_STRIDE(array, d) >> shift;
    if (tensor->shape[d] > 1)
      stray |= PyArray_STRIDE(array, d) & (item_size - 1);
  }
  return !stray;
}

bool py_describe(py_call *call, ops_tensor *tensor, PyObject *object, const char *name,
                 bool is_written) {
  if (call->host)
    return py_describe_foreign(call, tensor, object, name);
  PyArrayObject *array = (PyArrayObject *)object;
  ops_type type = py_type_of(PyArray_DESCR(array));
  if (type == OPS_TYPE_COUNT)
    return py_fail(call, PyExc_TypeError, "%s has dtype %S, which no op takes", name,
                   PyArray_DESCR(array));
  /* Even a rank above the limit is passed on, for inference to refuse. */
  size_t ndim = (size_t)PyArray_NDIM(array);
  if (ndim > OPS_MAX_RANK && !(tensor->shape = py_allocate(call, 2 * ndim, sizeof(int64_t))))
    return false;
  tensor->dtype = ops_types[type].dtype;
  if (!copy_layout(tensor, array) || PyArray_ISBYTESWAPPED(array)) {
    PyArray_Descr *native = py_descr_of(type);
    int flags = NPY_ARRAY_CARRAY | NPY_ARRAY_ENSURECOPY | NPY_ARRAY_ENSUREARRAY;
    PyObject *copy = native ? py_hold(call, PyArray_FromArray(array, native, flags)) : NULL;
    if (!copy)
      return false;
    call->held->original = is_written ? object : NULL;
    copy_layout(tensor, (PyArrayObject *)copy);
  }
  size_t size = 1;
  for (int d = 0; d < tensor->ndim; d++)
    size *= (size_t)tensor->shape[d];
  call->elements += size;
  return true;
}

bool py_copy_back(py_call *call) {
  for (py_held *held = call->held; held; held = held->next)
    if (held->original &&
        PyArray_CopyInto((PyArrayObject *)held->original, (PyArrayObject *)held->object) < 0)
      return false;
  return true;
}

PyObject *py_shape_tuple(const ops_tensor *tensor) {
  PyObject *shape = PyTuple_New(tensor->ndim);
  for (int d = 0; shape && d < tensor->ndim; d++)
    py_fill(&shape, d, PyLong_FromLongLong(tensor->shape[d]));
  return shape;
}
