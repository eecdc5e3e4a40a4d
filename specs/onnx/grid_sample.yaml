op: GridSample
doc: Interpolates images at the points of a grid.
extends: [_filters.yaml, _channels_last.yaml]
dtypes:
  - {T: float, G: T}
  - {T: [float16, bfloat16], G: float32}
  - {T: any, G: float, infer_only: true}
attrs:
  mode:
    doc: How to interpolate along each dimension. `nearest` rounds half to even.
    type: enum
    values: [linear, nearest, cubic]
    default: linear
  padding_mode:
    doc: What lies outside an image. It is zeros, the nearest border cell, or the image mirrored.
    type: enum
    values: [zeros, border, reflection]
    default: zeros
  align_corners:
    doc: -1 and 1 are the centres of the end cells, not their outer edges.
    type: bool
    default: false
inputs:
  X:
    doc: The images, with batch and channels before the spatial dimensions.
    dtype: T
    shape: (batch, channels, *space)
  grid:
    doc: The points. Coordinates run from -1 to 1, and that of the last dimension comes first.
    dtype: G
    shape: (batch, *points, r)
checks:
  - that: len(space) == r and len(points) == r
    message: X and grid must have one spatial dimension for each coordinate
  - that: all(space > 0)
    message: an empty image cannot be sampled
outputs:
  Y:
    doc: The value of each channel at each point.
    dtype: T
    shape: (batch, channels, *points)
compute: |
  def position(u, n):
      x = (u + 1) / 2 * (n - 1) if align_corners else ((u + 1) * n - 1) / 2
      margin = 0 if align_corners else 0.5
      if padding_mode == "border" and (x < -margin or x - (n - 1) > margin):
          return clip(x, 0, n - 1)
      return x

  def padded(i, n):
      if padding_mode == "border":
          return clip(i, 0, n - 1)
      if padding_mode == "zeros":
          return i
      period = max(2 * n - 2, 1) if align_corners else 2 * n
      phase = i % period
      return phase if phase < n else period - phase - (0 if align_corners else 1)

  def response(distance):
      return 1 if mode == "nearest" else tent(distance) if mode == "linear" else keys_cubic(distance, -0.75)

  width = 1 if mode == "nearest" else 2 if mode == "linear" else 4
  behind = (width - 1) // 2
  image = zeros((batch, *space, channels), T)
  move_channels_last(image, X)
  for b in range(batch):
      for p in ndindex(points):
          blend = [cast(0, T) for c in range(channels)]
          x = [position(grid[b, *p, r - 1 - d], space[d]) for d in range(r)]
          base = [rint(v) if mode == "nearest" else floor(v) for v in x]
          for t in ndindex(tuple(width for n in space)):
              at = tuple(padded(int(base[d]) + t[d] - behind, space[d]) for d in range(r))
              if all(at >= 0) and all(at < space):
                  share = prod(response(x[d] - base[d] - (t[d] - behind)) for d in range(r))
                  for c in range(channels):
                      blend[c] += share * image[b, *at, c]
          for c in range(channels):
              Y[b, c, *p] = blend[c]
examples:
  - doc: The centre, the middle of the top right cell, and the top left corner, three quarters of which is outside.
    inputs:
      X: {dtype: float32, data: [[[[4, 8], [12, 16]]]]}
      grid: {dtype: float32, data: [[[[0, 0], [0.5, -0.5], [-1, -1]]]]}
    outputs:
      Y: [[[[10, 8, 1]]]]
