/* NumPy's dtypes and the library's. */
#include "python/binding.h"

static const int numbers[OPS_TYPE_COUNT] = {
    [OPS_TYPE_b8] = NPY_BOOL,     [OPS_TYPE_i8] = NPY_INT8,       [OPS_TYPE_i16] = NPY_INT16,
    [OPS_TYPE_i32] = NPY_INT32,   [OPS_TYPE_i64] = NPY_INT64,     [OPS_TYPE_u8] = NPY_UINT8,
    [OPS_TYPE_u16] = NPY_UINT16,  [OPS_TYPE_u32] = NPY_UINT32,    [OPS_TYPE_u64] = NPY_UINT64,
    [OPS_TYPE_f16] = NPY_FLOAT16, [OPS_TYPE_bf16] = NPY_NOTYPE,   [OPS_TYPE_f32] = NPY_FLOAT32,
    [OPS_TYPE_f64] = NPY_FLOAT64, [OPS_TYPE_c64] = NPY_COMPLEX64, [OPS_TYPE_c128] = NPY_COMPLEX128,
};

ops_type py_type_of(const PyArray_Descr *descr) {
  switch (descr->type_num) {
  case NPY_BOOL:
    return OPS_TYPE_b8;
  case NPY_HALF:
    return OPS_TYPE_f16;
  case NPY_FLOAT:
    return OPS_TYPE_f32;
  case NPY_DOUBLE:
    return OPS_TYPE_f64;
  case NPY_CFLOAT:
    return OPS_TYPE_c64;
  case NPY_CDOUBLE:
    return OPS_TYPE_c128;
  }
  /* Integers go by size, since `long` and `long long` are two dtypes to NumPy. */
  if (PyTypeNum_ISINTEGER(descr->type_num)) {
    ops_type first = PyTypeNum_ISSIGNED(descr->type_num) ? OPS_TYPE_i8 : OPS_TYPE_u8;
    return first + __builtin_ctz((unsigned)PyDataType_ELSIZE(descr));
  }
  bool is_bfloat16 = strcmp(descr->typeobj->tp_name, "ml_dtypes.bfloat16") == 0;
  return is_bfloat16 && PyDataType_ELSIZE(descr) == 2 ? OPS_TYPE_bf16 : OPS_TYPE_COUNT;
}

static PyArray_Descr *import_bfloat16(void) {
  PyArray_Descr *descr = NULL;
  PyObject *module = PyImport_ImportModule("ml_dtypes");
  PyObject *scalar = module ? PyObject_GetAttrString(module, "bfloat16") : NULL;
  if (scalar)
    PyArray_DescrConverter(scalar, &descr);
  Py_XDECREF(scalar);
  Py_XDECREF(module);
  return descr;
}

PyArray_Descr *py_descr_of(ops_type type) {
  static PyArray_Descr *known[OPS_TYPE_COUNT];
  if (!known[type])
    known[type] = type == OPS_TYPE_bf16 ? import_bfloat16() : PyArray_DescrFromType(numbers[type]);
  Py_XINCREF(known[type]);
  return known[type];
}
