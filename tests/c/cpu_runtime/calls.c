/* Whole calls of a made-up op: it adds 1 to `tally`, and reverses each of `xs` into one of `ys`. */
#include "checks.h"
#include "infer/arena.h"
#include "infer/rules.h"
#include "kernel/layout.h"

#define PARTS 300 /* More views than fit on the stack, and more shapes than fit in a frame. */

static void rules(ops_frame *frame) {
  const ops_arg *xs = &frame->call->inputs[0];
  opsi_value *shapes = opsi_allocate(frame, xs->count, sizeof *shapes);
  for (int i = 0; shapes && i < xs->count; i++)
    shapes[i] = opsi_pointer(OPSI_INTS, xs->tensors[i].ndim, xs->tensors[i].shape);
  if (shapes)
    opsi_output(frame, 0, opsi_pointer(OPSI_ITEMS, xs->count, shapes));
  if (opsi_begin_exports(frame, 1))
    opsi_export(frame, 0, opsi_int(xs->count));
}

static const void *first_input;

static ops_status reverse(ops_kernel *kernel) {
  first_input = ops_tensor_at(kernel, 0, 0)->data;
  const ops_view *tally = ops_tensor_at(kernel, 1, 0);
  for (int64_t i = 0; i < tally->size; i++)
    ((i32 *)tally->data)[i]++;
  for (int64_t part = 0; part < ops_int_export(kernel, 0); part++) {
    const ops_view *x = ops_tensor_at(kernel, 0, part), *y = ops_tensor_at(kernel, 2, part);
    for (int64_t i = 0; i < x->size; i++)
      ((u32 *)y->data)[i] = ((const u32 *)x->data)[x->size - 1 - i];
  }
  return OPS_OK;
}

static const ops_signature signature = {
    .name = "Reverse",
    .inputs = (const ops_tensor_spec[]){{"xs", 0, OPS_TYPE_COUNT, OPS_VARIADIC},
                                        {"tally", -1, OPS_TYPE_i32, OPS_OPTIONAL | OPS_MUTABLE}},
    .outputs = (const ops_tensor_spec[]){{"ys", 0, OPS_TYPE_COUNT, OPS_VARIADIC}},
    .input_count = 2,
    .output_count = 1,
    .keys = (const char *const[]){"T"},
    .variable_count = 1,
    .key_count = 1,
    .rows = (const ops_dtype_row[]){{.allowed = {0x7fff}}},
    .row_count = 1,
    .rules = rules};

static ops_variants variants = {
    (const ops_variant[]){{{OPS_TYPE_u8}, NULL}, {{OPS_TYPE_u32}, reverse}}, 2, .by_size = 1};

static ops_call call;
static ops_status (*provider)(ops_call *call);

static ops_status run(ops_tensor *xs, ops_tensor *tally, ops_tensor *ys, int parts) {
  ops_arg inputs[] = {{xs, parts}, {tally, tally != NULL}}, outputs[] = {{ys, parts}};
  call = (ops_call){inputs, 2, .outputs = outputs, .output_count = 1, .provide_outputs = provider};
  return ops_cpu_run(&signature, (const ops_variants *[]){&variants, &variants, &variants}, &call);
}

#define INTS(...) ((int64_t[]){__VA_ARGS__})
#define VECTOR(data, length, stride)                                                               \
  (&(ops_tensor){data, {OPS_CPU, 0}, 1, {OPS_INT, 32, 1}, INTS(length), INTS(stride), 0})
#define HOLDS(...) (memcmp(a, (i32[]){__VA_ARGS__}, sizeof((i32[]){__VA_ARGS__})) == 0)
#define SAYS(text) (strcmp(call.message, "Reverse: " text) == 0)

static i32 a[2 * PARTS];

static void reset(void) {
  for (int i = 0; i < COUNT(a); i++)
    a[i] = i;
}

static void check_layouts(void) {
  reset();
  CHECK(run(VECTOR(a, 3, 1), NULL, VECTOR(a + 3, 3, 1), 1) == OPS_OK && first_input == a);
  CHECK(HOLDS(0, 1, 2, 2, 1, 0));
  reset();
  CHECK(run(VECTOR(a + 4, 3, -2), NULL, VECTOR(a + 1, 3, 2), 1) == OPS_OK);
  CHECK(HOLDS(0, 0, 2, 2, 4, 4));
  reset();
  CHECK(run(VECTOR(a, 4, 1), NULL, VECTOR(a, 4, 1), 1) == OPS_OK && HOLDS(3, 2, 1, 0));
  reset();
  CHECK(run(VECTOR(a, 2, 1), VECTOR(a, 2, 2), VECTOR(a + 1, 2, 2), 1) == OPS_OK);
  CHECK(HOLDS(1, 1, 3, 0));
  CHECK(run(VECTOR(NULL, 0, 1), NULL, VECTOR(NULL, 0, 1), 1) == OPS_OK);

  _Alignas(4) char bytes[9] = {0};
  ops_tensor *odd = VECTOR(bytes, 2, 1);
  odd->byte_offset = 1;
  reset();
  CHECK(run(VECTOR(a + 7, 2, 0), NULL, odd, 1) == OPS_OK);
  CHECK(run(odd, NULL, VECTOR(a, 2, 1), 1) == OPS_OK && HOLDS(7, 7, 2));

  variants.in_place = true;
  CHECK(run(VECTOR(a, 4, 1), NULL, VECTOR(a, 4, 1), 1) == OPS_OK && first_input == a);
  CHECK(run(VECTOR(a, 4, 1), NULL, VECTOR(a + 1, 4, 1), 1) == OPS_OK && first_input != a);
  variants.strided = 1;
  CHECK(run(VECTOR(a, 4, 2), NULL, VECTOR(a + 9, 4, 1), 1) == OPS_OK && first_input == a);
}

static void check_refusals(void) {
  reset();
  ops_tensor *x = VECTOR(a + 9, 3, 1), *y = VECTOR(a, 3, 1);
  CHECK(run(x, NULL, VECTOR(a, 4, 1), 1) == OPS_VALUE_ERROR);
  CHECK(SAYS("output 'ys'[0] must have shape (3,), got (4,)"));
  CHECK(run(x, NULL, VECTOR(a, 3, 0), 1) == OPS_VALUE_ERROR);
  CHECK(run(x, NULL, VECTOR(NULL, 3, 1), 1) == OPS_VALUE_ERROR);
  CHECK(run(x, VECTOR(a + 2, 1, 1), y, 1) == OPS_VALUE_ERROR);
  CHECK(SAYS("output 'ys'[0] overlaps input 'tally', and both are written"));
  CHECK(run(x, NULL, NULL, 1) != OPS_OK);
  CHECK(run(VECTOR(a, INT64_MAX / 2, 0), NULL, y, 1) == OPS_VALUE_ERROR);
  CHECK(run(VECTOR(a, (int64_t)1 << 50, 0), NULL, y, 1) == OPS_VALUE_ERROR);
  y->device.type = OPS_CUDA;
  CHECK(run(x, NULL, y, 1) == OPS_DEVICE_ERROR);
  y->dtype.code = OPS_FLOAT;
  CHECK(run(x, NULL, y, 1) == OPS_TYPE_ERROR);
  CHECK(SAYS("output 'ys'[0] must have dtype int32, got float32"));
  x->dtype.bits = 64;
  CHECK(run(x, NULL, y, 1) == OPS_TYPE_ERROR && HOLDS(0, 1, 2, 3));
}

static ops_status provide(ops_call *made) {
  for (int i = 0; i < made->outputs->count; i++)
    made->outputs->tensors[i].data = a + 2 * PARTS - 1 - i;
  return OPS_OK;
}

static ops_status provide_nothing(ops_call *made) { return (void)made, OPS_MEMORY_ERROR; }

static void check_provided_outputs(void) {
  static ops_tensor xs[PARTS], ys[PARTS];
  static int64_t shapes[PARTS][OPS_MAX_RANK];
  reset();
  for (int i = 0; i < PARTS; i++) {
    xs[i] = (ops_tensor){.data = a + i, .dtype = {OPS_INT, 32, 1}};
    ys[i].shape = shapes[i];
  }
  provider = provide;
  CHECK(run(xs, NULL, ys, PARTS) == OPS_OK && !call.scratch);
  for (int i = 0; i < PARTS; i++)
    CHECK(a[2 * PARTS - 1 - i] == i);
  provider = provide_nothing;
  CHECK(run(xs, NULL, ys, 1) == OPS_MEMORY_ERROR && SAYS("the outputs could not be allocated"));
}

void check_calls(void) {
  check_refusals();
  check_layouts();
  check_provided_outputs();
}

enum { BYTES = 2048 };

/* Counts how often the view covers each byte. */
static ops_view random_view(char *counts) {
  static char memory[BYTES];
  ops_view view = {
      memory + BYTES / 2 + below(24), (ops_type)(OPS_TYPE_u8 + below(3)), 3, 1, {0}, {0}};
  for (int d = 0; d < 3; d++) {
    view.size *= view.shape[d] = 1 + below(4);
    view.strides[d] = below(41) - 20;
  }
  int64_t size = (int64_t)ops_size_of(view.type);
  for (int64_t i = 0; i < view.size; i++) {
    int64_t at = (char *)view.data - memory;
    for (int64_t d = 0, rest = i; d < 3; rest /= view.shape[d++])
      at += rest % view.shape[d] * view.strides[d] * size;
    for (int64_t byte = 0; byte < size; byte++)
      counts[at + byte]++;
  }
  return view;
}

void check_overlaps(void) {
  for (case_number = 0; case_number < 20 * case_count; case_number++) {
    char first[BYTES] = {0}, second[BYTES] = {0};
    ops_view one = random_view(first), other = random_view(second);
    bool shares = false, repeats = false;
    for (int i = 0; i < BYTES; i++) {
      shares |= first[i] && second[i];
      repeats |= first[i] > 1;
    }
    CHECK(ops_views_overlap(&one, &other) == shares && ops_overlaps_itself(&one) == repeats);
  }
}
