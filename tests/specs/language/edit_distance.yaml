op: EditDistance
doc: A table of scratch memory in each iteration.
inputs:
  a: {dtype: uint8, shape: [batch, m]}
  b: {dtype: uint8, shape: [batch, n]}
outputs:
  distance: {dtype: int32, shape: [batch]}
compute: |
  for p in range(batch):
      cost = zeros((m + 1, n + 1), int32)
      for i in range(m + 1):
          for j in range(n + 1):
              if i == 0 or j == 0:
                  cost[i, j] = i + j
              else:
                  swap = cost[i - 1, j - 1] + (a[p, i - 1] != b[p, j - 1])
                  cost[i, j] = min(swap, cost[i - 1, j] + 1, cost[i, j - 1] + 1)
      distance[p] = cost[m, n]
