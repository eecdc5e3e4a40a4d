op: Sign
doc: Gives -1, 0 or 1 as an element is negative, zero or positive. NaN stays NaN.
extends: _unary_function.yaml
dtypes:
  T: [integer, float]
compute: output = sign(input)
examples:
  - inputs:
      input: {dtype: float32, data: [-2.5, 0, 7, nan]}
    outputs:
      output: [-1, 0, 1, nan]
