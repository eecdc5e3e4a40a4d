/* The extension module, and the library's settings. */
#define OPS_PY_IMPORTS_NUMPY
#include "python/binding.h"

#include "cpu/host.h"

static PyObject *set_num_threads(PyObject *module, PyObject *argument) {
  (void)module;
  Py_ssize_t count = argument == Py_None ? 0 : PyNumber_AsSsize_t(argument, NULL);
  if (PyErr_Occurred())
    return NULL;
  if (argument != Py_None && count < 1)
    return PyErr_Format(PyExc_ValueError, "the number of threads must be at least 1, found %zd",
                        count);
  ops_set_num_threads((int)Py_MIN(count, OPS_MAX_THREADS));
  Py_RETURN_NONE;
}

static PyObject *get_num_threads(PyObject *module, PyObject *unused) {
  (void)module, (void)unused;
  return PyLong_FromLong(ops_get_num_threads());
}

static PyObject *release_buffers(PyObject *module, PyObject *unused) {
  (void)module, (void)unused;
  ops_buffer_release_all();
  Py_RETURN_NONE;
}

static PyObject *instruction_set(PyObject *module, PyObject *unused) {
  (void)module, (void)unused;
  return Py_BuildValue("z", ops_cpu_isa_name());
}

/* The type's slots stay as they are, so only those who look the method up by name find this one. */
static PyObject *show_call_as(PyObject *module, PyObject *method) {
  (void)module;
  if (PyDict_SetItemString(py_function_type.tp_dict, "__call__", method) < 0)
    return NULL;
  PyType_Modified(&py_function_type);
  Py_RETURN_NONE;
}

static PyMethodDef functions[] = {
    {"set_num_threads", set_num_threads, METH_O,
     "set_num_threads($module, count, /)\n--\n\n"
     "Sets the most threads that one call uses. None restores the default."},
    {"get_num_threads", get_num_threads, METH_NOARGS,
     "get_num_threads($module, /)\n--\n\nThe most threads that one call uses."},
    {"release_buffers", release_buffers, METH_NOARGS,
     "release_buffers($module, /)\n--\n\nFrees the memory that is kept for large outputs."},
    {"instruction_set", instruction_set, METH_NOARGS,
     "instruction_set($module, /)\n--\n\nWhich kernels run here: baseline, avx2 or avx512."},
    {"offer_blas", py_offer_blas, METH_O,
     "offer_blas($module, path, /)\n--\n\nNames the file of scipy-openblas32's library."},
    {"offer_team", py_offer_team, METH_O, "Names a library whose OpenMP runs calls on tensors."},
    {"show_call_as", show_call_as, METH_O, "Sets what `Function.__call__` gives."},
    {"accept_tensors", py_accept_tensors, METH_VARARGS,
     "Lets plain PyTorch tensors go straight in."},
    {NULL, NULL, 0, NULL},
};

static PyModuleDef definition = {
    .m_base = PyModuleDef_HEAD_INIT,
    .m_name = OPS_PACKAGE "._native",
    .m_size = -1,
    .m_methods = functions,
};

PyMODINIT_FUNC PyInit__native(void) {
  if (PyArray_ImportNumPyAPI() < 0 || !py_init_buffers())
    return NULL;
  PyObject *module = PyModule_Create(&definition);
  if (module && PyModule_AddType(module, &py_function_type) < 0)
    Py_CLEAR(module);
  return module;
}
