op: EmptiedDivision
doc: A zero divisor that an empty tensor broadcasts away, and an integer compared with itself.
inputs:
  x: {dtype: int32, shape: "(m, n)"}
  divisors: {dtype: int32, shape: "(m, 1)"}
outputs:
  y: {dtype: int32, shape: "(m, n)"}
  count: {dtype: int32, shape: "()"}
compute: |
  y = fmod(2, divisors) + x
  for i in range(m):
      divisor = divisors[i, 0]
      count += (divisor < divisor) + (i <= i)
examples:
  - inputs:
      x: {dtype: int32, data: [[]]}
      divisors: {dtype: int32, data: [[0]]}
    outputs:
      y: [[]]
      count: 1
