op: ReservedNames
doc: Names that C, C++ or CUDA reserve, or that generated code uses itself.
dtypes: {T: [float32, int32]}
attrs:
  register: {type: int, default: 2}
  NULL_: {type: float, default: 0.5}
inputs:
  default: {dtype: T, shape: [threadIdx, count]}
  new: {dtype: T, shape: [count]}
  int: {dtype: T, shape: []}
outputs:
  template: {dtype: T, shape: [threadIdx, count]}
  errno: {dtype: T, shape: [threadIdx]}
compute: |
  for begin in range(threadIdx):
      double = 0
      for end in range(count):
          I = default[begin, end] + new[end]
          NAN = I * int
          int64_t = NAN + register
          template[begin, end] = int64_t
          double += I
      context = kernel = call = status = double
      __global__ = _Bool = ops_add = expf = linux = context + kernel - call
      static = __global__ + _Bool - ops_add + expf - linux + status
      errno[begin] = static * NULL_
