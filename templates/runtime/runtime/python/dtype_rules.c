/* A signature's dtypes as Python data, from which _operands.py types scalars and lists. */
#include "python/binding.h"

/* For each input: its name, and the number of its key or else the name of its dtype. */
static PyObject *show_inputs(const ops_signature *signature) {
  PyObject *inputs = PyTuple_New(signature->input_count);
  for (int i = 0; inputs && i < signature->input_count; i++) {
    const ops_tensor_spec *spec = &signature->inputs[i];
    py_fill(&inputs, i,
            spec->key < 0 ? Py_BuildValue("ss", spec->name, ops_types[spec->type].name)
                          : Py_BuildValue("si", spec->name, spec->key));
  }
  return inputs;
}

static PyObject *show_set(unsigned bits) {
  PyObject *names = PyTuple_New(__builtin_popcount(bits));
  for (int type = 0, slot = 0; names && type < OPS_TYPE_COUNT; type++)
    if (bits >> type & 1)
      py_fill(&names, slot++, PyUnicode_FromString(ops_types[type].name));
  return names;
}

/* For each type variable: the number of its leader, and its dtypes. */
static PyObject *show_row(const ops_signature *signature, const ops_dtype_row *row) {
  PyObject *variables = PyTuple_New(signature->variable_count);
  for (int v = 0; variables && v < signature->variable_count; v++)
    py_fill(&variables, v, Py_BuildValue("iN", row->leader[v], show_set(row->allowed[v])));
  return variables;
}

PyObject *py_dtype_rules(PyObject *function, PyObject *unused) {
  (void)unused;
  const ops_signature *signature = ((py_function *)function)->signature;
  PyObject *rows = PyTuple_New(signature->row_count);
  for (int r = 0; rows && r < signature->row_count; r++) {
    const ops_dtype_row *row = &signature->rows[r];
    py_fill(&rows, r, row->infer_only ? Py_NewRef(Py_None) : show_row(signature, row));
  }
  return rows ? Py_BuildValue("sNN", signature->name, show_inputs(signature), rows) : NULL;
}
