op: FirstRun
doc: "`break`, `continue` and a loop's `else`."
inputs:
  x: {dtype: int8, shape: [m, n]}
outputs:
  start: {dtype: int64, shape: [m]}
  length: {dtype: int64, shape: [m]}
compute: |
  for i in range(m):
      for j in range(n):
          if x[i, j] > 0:
              break
      else:
          start[i] = -1
          continue
      start[i] = j
      while True:
          if j >= n or x[i, j] <= 0:
              break
          length[i] += 1
          j += 1
