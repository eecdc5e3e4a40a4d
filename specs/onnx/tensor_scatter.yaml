op: TensorScatter
doc: Writes new steps into a copy of a cache, at a position of its own for each sequence of the batch.
dtypes:
  T: any
attrs:
  axis:
    doc: The dimension that counts steps. It cannot be the first, which is the batch. A negative one counts from the end.
    type: int
    default: -2
  mode:
    doc: With `linear` the steps must fit before the end of the cache. With `circular` they wrap round to its start.
    type: enum
    values: [linear, circular]
    default: linear
inputs:
  past_cache:
    doc: The cache so far.
    dtype: T
    shape: (*outer, capacity, *inner)
    axis: axis
  update:
    doc: The new steps.
    dtype: T
    shape: (*outer, steps, *inner)
  write_indices:
    doc: Where each sequence's first new step goes. 0 if absent.
    dtype: int64
    shape: past_cache.shape[:1]
    optional: true
checks:
  - that: len(outer) > 0
    message: axis cannot be the batch dimension
  - that: steps <= capacity
    message: update has more steps than the cache holds
outputs:
  present_cache:
    doc: The cache with the new steps in it.
    dtype: T
    shape: (*outer, capacity, *inner)
compute: |
  present_cache = past_cache
  for o in ndindex(outer):
      start = 0 if write_indices is None else write_indices[o[0]]
      for k in range(steps):
          at = (start % capacity + k) % capacity if mode == "circular" else start + k
          for i in ndindex(inner):
              present_cache[*o, at, *i] = update[*o, k, *i]
examples:
  - inputs:
      past_cache: {dtype: float32, data: [[1, 2, 3], [4, 5, 6]]}
      update: {dtype: float32, data: [[10, 20], [30, 40]]}
      write_indices: {dtype: int64, data: [0, 2]}
    attrs: {axis: 1, mode: circular}
    outputs:
      present_cache: [[10, 20, 3], [40, 5, 30]]
  - inputs:
      past_cache: {dtype: float32, data: [[1, 2, 3]]}
      update: {dtype: float32, data: [[10, 20]]}
      write_indices: {dtype: int64, data: [2]}
    attrs: {axis: 1}
    error: IndexError
