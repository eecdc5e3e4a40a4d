/* Usage: checks GROUP [CASES]. Prints the first check that fails, or else the settings in use. */
#include "checks.h"
#include "cpu/settings.h"

int case_number, case_count;
_Thread_local char last_message[OPS_MESSAGE_SIZE];
static uint64_t state;

void seed(uint64_t value) { state = value; }

int64_t below(int64_t limit) {
  state = state * 6364136223846793005u + 1442695040888963407u;
  uint64_t mixed = (state ^ state >> 32) * 0x9e3779b97f4a7c15u;
  return (int64_t)((mixed >> 20) % (uint64_t)limit);
}

static void no_rules(ops_frame *frame) { (void)frame; }

ops_status in_kernel(ops_status (*run)(ops_kernel *kernel)) {
  static const ops_dtype_row row;
  static const ops_signature signature = {
      .name = "Probe", .rows = &row, .row_count = 1, .rules = no_rules};
  const ops_variant variant = {.run = run};
  const ops_variants variants = {.each = &variant, .count = 1};
  ops_call call = {0};
  ops_status status =
      ops_cpu_run(&signature, (const ops_variants *[]){&variants, &variants, &variants}, &call);
  strcpy(last_message, call.message);
  return status;
}

OPS_ISA_TABLE(per_isa, per_isa_checks, checks);
static void check_reductions(void) { per_isa[ops_cpu_isa()]->reductions(); }

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    void (*run)(void);
  } groups[] = {{"calls", check_calls},
                {"overlaps", check_overlaps},
                {"maps", check_maps},
                {"large_maps", check_large_maps},
                {"accuracy", check_accuracy},
                {"threads", check_threads},
                {"fork", check_fork},
                {"memory", check_memory},
                {"reductions", check_reductions},
                {"settings", NULL}};
  case_count = argc > 2 ? atoi(argv[2]) : 100;
  for (int i = 0; argc > 1 && i < COUNT(groups); i++) {
    if (strcmp(argv[1], groups[i].name) == 0) {
      if (groups[i].run)
        groups[i].run();
      printf("%s %d\n", ops_cpu_isa_name(), ops_get_num_threads());
      return 0;
    }
  }
  return 2;
}
