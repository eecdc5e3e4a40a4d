op: Recurrence
doc: Scratch that carries a state through time.
dtypes: {T: [float32]}
inputs:
  x: {dtype: T, shape: [steps, batch, n]}
  w: {dtype: T, shape: [n, n]}
outputs:
  y: {dtype: T, shape: [steps, batch, n]}
compute: |
  for b in range(batch):
      h = zeros((n,), T)
      for t in range(steps):
          new = [tanh(x[t, b, i] + sum(w[i, j] * h[j] for j in range(n)) / 16) for i in range(n)]
          for i in range(n):
              h[i] = new[i]
              y[t, b, i] = new[i]
