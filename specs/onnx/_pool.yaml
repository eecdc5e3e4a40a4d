# A window that slides over each channel of `X`.
extends: _auto_pad.yaml
dtypes:
  T: float
attrs:
  kernel_shape:
    doc: The number of cells in the window along each spatial dimension.
    type: ints
  ceil_mode:
    doc: Also keep a last window that overhangs the padding, unless it would start after the input.
    type: bool
    default: false
inputs:
  X:
    doc: The images, with batch and channels before the spatial dimensions.
    dtype: T
    shape: (batch, channels, *space)
let:
  kernel: kernel_shape
  r: len(kernel_shape)
  ones: tuple(1 for k in kernel_shape)
  room: space + before + after - span
  rounded_up: ceil_div(room, stride) + 1
  out: rounded_up - ((rounded_up - 1) * stride >= space + before) if ceil_mode else room // stride + 1
checks:
  signs: all(kernel_shape > 0) and (pads is None or all(pads >= 0))
outputs:
  Y:
    doc: One value for each place of the window.
    dtype: T
    shape: (batch, channels, *out)
functions: |
  def is_compact():
      # Whether to visit every cell of a window. A large one may be nearly all padding.
      return prod(kernel) <= 256

  def cell(o, k):
      return o * stride - before + k * dilation

  def is_inside(at):
      return all(at >= 0) and all(at < space)

  def window(o):
      # The part of window `o` inside the input: its first cell, and the number of its cells.
      corner = o * stride - before
      skipped = maximum(ceil_div(-corner, dilation), 0)
      reached = minimum(ceil_div(space - corner, dilation), kernel)
      return corner + skipped * dilation, maximum(reached - skipped, 0)
