op: Guarded
doc: "`if`, `and` and `or` are lazy, and an assert's message stays text."
inputs:
  a: {dtype: int32, shape: [n]}
  b: {dtype: int32, shape: [n]}
outputs:
  y: {dtype: int32, shape: [n]}
  rises: {dtype: bool, shape: [n]}
compute: |
  for k in range(n):
      assert a[k] != 77 or b[k] != 77, 'not 77: */ """ %s {} {{ \\ é'
      y[k] = a[k] // b[k] if b[k] != 0 else -1
      rises[k] = (k == 0 or a[k - 1] < a[k]) and not (k + 1 < n and a[k + 1] <= a[k])
