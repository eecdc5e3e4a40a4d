op: SearchSorted
doc: A `while` loop.
inputs:
  edges: {dtype: int32, shape: [n], sorted: true}
  x: {dtype: int32}
outputs:
  y: {dtype: int64, shape: x.shape}
compute: |
  for i in ndindex(x.shape):
      low, high = 0, n
      while low < high:
          middle = (low + high) // 2
          if edges[middle] < x[i]:
              low = middle + 1
          else:
              high = middle
      y[i] = low
