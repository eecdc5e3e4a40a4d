/* The library's C interface. Nothing here aborts, prints or touches Python. */
#ifndef OPS_API_H
#define OPS_API_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define OPS_MAX_RANK 8
#define OPS_MESSAGE_SIZE 512
#define OPS_STATUS_WORD_SIZE 1024

/* For inference. A dimension of OPS_FIRST_SYMBOL or less is a symbol. */
#define OPS_UNKNOWN_DIM (-1)
#define OPS_UNKNOWN_RANK (-1)
#define OPS_FIRST_SYMBOL (-3)

typedef enum ops_status {
  OPS_OK,
  OPS_UNKNOWN,       /* Inference filled in what it could; the rest cannot be known yet. */
  OPS_TYPE_ERROR,    /* A dtype, or the number of inputs. */
  OPS_VALUE_ERROR,   /* A shape, an attr or a check. */
  OPS_INDEX_ERROR,   /* A subscript out of range. */
  OPS_ZERO_DIVISION, /* An integer divided by zero. */
  OPS_MEMORY_ERROR,
  OPS_DEVICE_ERROR,
  OPS_MORE_SCRATCH, /* Inference ran out of room: call again with a larger `scratch`. */
  OPS_MORE_OUTPUTS, /* A variadic output needs more tensors: its `count` now says how many. */
} ops_status;

/* These three have the layouts and codes of DLPack's DLDataType, DLDevice and DLTensor. */
typedef struct ops_dtype {
  uint8_t code, bits;
  uint16_t lanes;
} ops_dtype;

typedef struct ops_device {
  int32_t type, id;
} ops_device;

typedef struct ops_tensor {
  void *data; /* For inference, NULL when the values are not known. */
  ops_device device;
  int32_t ndim;
  ops_dtype dtype;
  int64_t *shape;
  int64_t *strides; /* In elements. NULL means dense and row-major. */
  uint64_t byte_offset;
} ops_tensor;

enum { OPS_INT = 0, OPS_UINT = 1, OPS_FLOAT = 2, OPS_BFLOAT = 4, OPS_COMPLEX = 5, OPS_BOOL = 6 };
enum { OPS_CPU = 1, OPS_CUDA = 2 };

/* One declared input or output: one tensor, none if it is optional and absent, or many. */
typedef struct ops_arg {
  ops_tensor *tensors;
  int32_t count;
} ops_arg;

typedef enum ops_attr_kind {
  OPS_ATTR_BOOL,
  OPS_ATTR_INT,
  OPS_ATTR_FLOAT,
  OPS_ATTR_INTS,
  OPS_ATTR_FLOATS,
  OPS_ATTR_WORD, /* The value of an enum, the name of a dtype, or text. */
} ops_attr_kind;

typedef struct ops_attr {
  const char *name;
  ops_attr_kind kind;
  union {
    int64_t integer; /* A bool too. */
    double real;
    const int64_t *integers;
    const double *reals;
    const char *word;
  };
  int64_t count; /* Of `integers` or `reals`. */
} ops_attr;

typedef struct ops_shape {
  int32_t ndim;
  int64_t dims[OPS_MAX_RANK];
} ops_shape;

/* The arguments of one call. Start from zeros, and set what is needed. */
typedef struct ops_call {
  const ops_arg *inputs; /* In the spec's order. Trailing optional ones may be left off. */
  int32_t input_count;
  const ops_attr *attrs; /* In any order. Those left out take their defaults. */
  int32_t attr_count;

  /* Inference writes each tensor's dtype, ndim and shape, which needs room for OPS_MAX_RANK.
   * A kernel checks the same three, and writes the data. An optional output is asked for by a
   * `count` above zero. A variadic one's `count` is the room it has; inference changes that to the
   * number of tensors, or to -1 when the number cannot be known yet.
   *
   * An op whose spec has `sizes` has one more output than the spec lists: int64, with a row of
   * OPS_MAX_RANK for each of the others. Its kernel takes those others at their bounds, as it tells
   * `provide_outputs`, fills the leading corner of each, and writes that corner's shape to its row.
   */
  ops_arg *outputs;
  int32_t output_count;

  /* Optional. Inference stores here the shape of each input tensor, in order, padded in front
   * with 1s to the greatest rank among the inputs. */
  ops_shape *aligned;

  /* Optional. With it a kernel first fills `outputs` as inference would, then calls it to have
   * their data and strides set: one call infers, allocates and runs. */
  ops_status (*provide_outputs)(struct ops_call *call);
  void *user;
  /* For it, a kernel may set this to an input of the outputs' shape, and then runs fastest if their
   * dimensions lie in the same order. */
  const ops_tensor *like;
  struct ops_replay *replay; /* NULL, but for the Python binding. */

  /* Optional room for inference, which otherwise works in a few kilobytes of stack. */
  void *scratch;
  size_t scratch_size;

  /* Optional, for CUDA. Gives device memory aligned to 16 bytes, or NULL if there is none. The
   * caller may reuse it for work that goes on the same stream after the call. */
  void *(*provide_workspace)(struct ops_call *call, size_t size);

  /* Optional, for CUDA: OPS_STATUS_WORD_SIZE bytes of device memory, aligned to 8. The call then
   * does not wait for the checks that the device makes. Once the stream has run it, the memory
   * starts with an ops_status, and ops_cuda_status() gives the message too. */
  void *status_word;

  char message[OPS_MESSAGE_SIZE]; /* What went wrong, when the status is an error. */
} ops_call;

typedef struct ops_entry {
  const char *name;
  ops_status (*infer)(ops_call *call);
  ops_status (*cpu)(ops_call *call);                /* NULL without a CPU kernel. */
  ops_status (*cuda)(ops_call *call, void *stream); /* NULL without a CUDA kernel. */
} ops_entry;

/* The op of that name, such as "onnx.Softmax", or NULL. */
const ops_entry *ops_find(const char *name);

#ifdef __cplusplus
}
#endif

#endif
