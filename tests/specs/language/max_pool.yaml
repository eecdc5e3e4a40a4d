op: MaxPool
doc: Windows over any number of dimensions, and their gradient, whose windows overlap.
attrs:
  window: {type: int, default: 2}
  stride: {type: int, default: 1}
inputs:
  x:
    dtype: float32
    shape: (batch, *space)
checks:
  - 0 < window <= 3 and stride > 0 and len(space) <= 3
let:
  kernel: tuple(window for d in space)
  steps: ceil_div(space, stride)
outputs:
  y:
    dtype: float32
    shape: (batch, *steps)
  hits: {dtype: int32, shape: x.shape}
compute: |
  for b in range(batch):
      for o in ndindex(steps):
          y[b, *o] = max(x[b, *(o * stride + k)] for k in ndindex(kernel)
                         if all(o * stride + k < space))
          for k in ndindex(kernel):
              at = o * stride + k
              if any(at >= space):
                  continue
              hits[b, *at] += x[b, *at] == y[b, *o]
