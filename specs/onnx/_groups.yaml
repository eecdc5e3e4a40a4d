# What every convolution has.
attrs:
  group:
    doc: How many groups the channels and the maps are cut into.
    type: int
    default: 1
  kernel_shape:
    doc: If given, it must equal the spatial shape of the weights.
    type: ints
    default: null
let:
  # The attr is known even when the weights' shape is not.
  kernel_size: kernel if kernel_shape is None else kernel_shape
checks:
  kernel_shape: kernel_shape is None or kernel_shape == kernel
  group: group > 0 and maps % group == 0
