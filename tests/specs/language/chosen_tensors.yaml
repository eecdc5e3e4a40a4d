op: ChosenTensors
doc: A condition chooses between tensors, and a loop rebinds one.
attrs:
  swap: {type: bool, default: false}
  rounds: {type: int, default: null}
inputs:
  a: {dtype: int32, shape: [n]}
  b: {dtype: int32, shape: [n], optional: true}
checks:
  - rounds is None or rounds < 5
outputs:
  left: {dtype: int32, shape: [n]}
  right: {dtype: int32, shape: [n]}
compute: |
  source = a if b is None else b
  target = right if swap else left
  for k in range(n):
      target[k] = source[n - 1 - k]
  older, newer = 0, a
  for step in range(2 if rounds is None else rounds):
      older, newer = newer, older + newer
  right += newer
