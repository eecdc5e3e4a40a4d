op: BitCast
doc: Reads the bits of each element as another dtype of the same size.
dtypes:
  - {T1: [bool, int8, uint8], T2: [int8, uint8]}
  - {T1: [int16, uint16, float16, bfloat16], T2: [int16, uint16, float16, bfloat16]}
  - {T1: [int32, uint32, float32], T2: [int32, uint32, float32]}
  - {T1: [int64, uint64, float64], T2: [int64, uint64, float64]}
attrs:
  to:
    doc: The dtype of the result.
    type: dtype
    binds: T2
inputs:
  input:
    doc: The values.
    dtype: T1
outputs:
  output:
    doc: The same bits.
    dtype: T2
    shape: input.shape
compute: output = bitcast(input, T2)
examples:
  - inputs:
      input: {dtype: float32, data: [1, -0.0]}
    attrs: {to: uint32}
    outputs:
      output: {dtype: uint32, data: [0x3f800000, 0x80000000]}
