/* Cuts outputs from their bounds down to the shapes that the kernel found. */
#include "python/binding.h"

/* A copy, so that a small result does not keep all the room of its bound. One that is large, and
 * fills much of that room with no gaps, stays where it is. */
static PyObject *leading_corner(py_call *call, PyArrayObject *array, const int64_t *shape) {
  enum { LARGE = 1 << 18, MOST_ROOM = 4 };
  int ndim = PyArray_NDIM(array);
  npy_intp dims[OPS_MAX_RANK];
  for (int d = 0; d < ndim; d++)
    dims[d] = (npy_intp)shape[d];
  if (PyArray_CompareLists(dims, PyArray_DIMS(array), ndim))
    return (PyObject *)array;
  PyArray_Descr *descr = (PyArray_Descr *)Py_NewRef((PyObject *)PyArray_DESCR(array));
  PyArrayObject *view = (PyArrayObject *)py_hold(
      call, PyArray_NewFromDescr(&PyArray_Type, descr, ndim, dims, PyArray_STRIDES(array),
                                 PyArray_DATA(array), NPY_ARRAY_WRITEABLE, NULL));
  if (!view)
    return NULL;
  if (!PyArray_IS_C_CONTIGUOUS(view) || PyArray_NBYTES(view) < LARGE ||
      PyArray_NBYTES(view) < PyArray_NBYTES(array) / MOST_ROOM)
    return py_hold(call, PyArray_NewCopy(view, NPY_CORDER));
  return PyArray_SetBaseObject(view, Py_NewRef((PyObject *)array)) ? NULL : (PyObject *)view;
}

/* Its own library does it, as the tensor and its shape may be on a device. */
static PyObject *foreign_corner(py_call *call, int output) {
  PyObject *corner = py_hold(call, py_foreign_function("leading_corner"));
  PyObject *shapes = call->results[call->signature->output_count - 1];
  return corner ? py_hold(call, PyObject_CallFunction(corner, "OOOi", call->host,
                                                      call->results[output], shapes, output))
                : NULL;
}

bool py_cut_outputs(py_call *call) {
  if (!ops_finds_sizes(call->signature))
    return true;
  const int64_t *shapes = call->outputs[call->signature->output_count - 1].tensors->data;
  for (int r = 0; r < call->returned_count; r++) {
    int o = call->returned[r];
    PyArrayObject *array = (PyArrayObject *)call->results[o];
    if (!(call->results[o] = call->host ? foreign_corner(call, o)
                                        : leading_corner(call, array, shapes + o * OPS_MAX_RANK)))
      return false;
  }
  return true;
}
