# How a kernel steps over the spatial dimensions. An op binds `space` and `kernel`.
attrs:
  strides:
    doc: The step along each spatial dimension. 1 if absent.
    type: ints
    default: null
  dilations:
    doc: The spacing of the kernel along each spatial dimension. 1 if absent.
    type: ints
    default: null
  pads:
    doc: The padding before each spatial dimension, then that after each. 0 if absent.
    type: ints
    default: null
let:
  r: len(space)
  ones: tuple(1 for d in space)
  stride: ones if strides is None else strides
  dilation: ones if dilations is None else dilations
  kernel_size: kernel
  span: (kernel_size - 1) * dilation + 1
  before: 0 * ones if pads is None else pads[:r]
  after: 0 * ones if pads is None else pads[r:]
  out: (space + before + after - span) // stride + 1
checks:
  ranks:
    that: len(space) == r and len(kernel) == r and len(stride) == r and len(dilation) == r
    message: the kernel, strides and dilations must have one entry for each spatial dimension
  pads:
    that: pads is None or len(pads) == 2 * r
    message: pads must have two entries for each spatial dimension
  steps:
    that: all(stride > 0) and all(dilation > 0)
    message: strides and dilations must be positive
functions: |
  def spread(target, source, shift):
      # Adds each cell `i` of the source to cell `i * stride + shift` of the target, if it has one.
      first = maximum(ceil_div(-shift, stride), 0)
      count = minimum(ceil_div(target.shape[2:] - shift, stride), source.shape[2:]) - first
      if all(count > 0):
          shape = (*source.shape[:2], *count)
          part = window(target, (0, 0, *(first * stride + shift)), shape, (1, 1, *stride))
          part += window(source, (0, 0, *first), shape)
