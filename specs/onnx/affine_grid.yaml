op: AffineGrid
doc: The points of a regular grid from -1 to 1 under affine maps, as `GridSample` takes them.
dtypes:
  T: float
attrs:
  align_corners:
    doc: -1 and 1 are the centres of the end cells, not their outer edges.
    type: bool
    default: false
inputs:
  theta:
    doc: For each image, a matrix with the translation as its last column. The coordinate of the last dimension comes first.
    dtype: T
    shape: (batch, r, r + 1)
  size:
    doc: The shape of the images, with batch and channels before the spatial dimensions.
    dtype: int64
    shape: (r + 2,)
    value_dependent: true
let:
  space: tuple(size[d + 2] for d in range(r))
checks:
  - r in (2, 3)
  - that: size[0] == batch
    message: size must start with the number of matrices in theta
outputs:
  grid:
    doc: The coordinates of each point.
    dtype: T
    shape: (batch, *size[2:], r)
compute: |
  def coordinate(i, n):
      return 2 * i / max(n - 1, 1) - 1 if align_corners else (2 * i + 1) / n - 1

  points = reshape(grid, (batch, prod(space[:-1]), space[-1], r))
  columns = [coordinate(i, space[-1]) for i in range(space[-1])]
  for b in range(batch):
      for row, p in enumerate(ndindex(space[:-1])):
          for d in range(r):
              rest = sum(theta[b, d, k] * coordinate(p[r - 1 - k], space[r - 1 - k]) for k in range(1, r))
              slope, start = theta[b, d, 0], rest + theta[b, d, r]
              for i in range(space[-1]):
                  points[b, row, i, d] = slope * columns[i] + start
examples:
  - doc: The points `(-0.5, 0)` and `(0.5, 0)`, with `x` doubled and 1 added to `y`.
    inputs:
      theta: {dtype: float32, data: [[[2, 0, 0], [0, 1, 1]]]}
      size: {dtype: int64, data: [1, 1, 1, 2]}
    outputs:
      grid: [[[[-1, 1], [1, 1]]]]
