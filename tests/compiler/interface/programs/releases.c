/* The header OLD, of an earlier release, meets a new one in the order that OLD_FIRST picks. */

#ifdef OLD_FIRST
#include OLD
#endif
#include "step.h"
/* After a newer header it adds nothing. */
#include OLD
#include "check.h"

static void InOrder(void* pool, int32_t count, void (*work)(void*, int32_t), void* argument) {
  (void)pool;
  for (int32_t i = 0; i < count; ++i) work(argument, i);
}

static int Create(const graphcc_options* options) {
  step_instance* model;
  const int status = step_create(options, &model);
  step_destroy(model);
  return status;
}

int main(void) {
  graphcc_options plain;
  memset(&plain, 0, sizeof plain);
  plain.struct_size = sizeof plain;
  plain.threads = 2;
  EXPECT(Create(&plain) == GRAPHCC_OK);

  graphcc_options_v1_4 full = {sizeof full, 2, InOrder, NULL, NULL, NULL, NULL, 0, 0};
  EXPECT(sizeof full == 64 && Create((const graphcc_options*)&full) == GRAPHCC_OK);
  full.weights_path = "step.weights";
  EXPECT(Create((const graphcc_options*)&full) == GRAPHCC_FOREIGN_WEIGHTS);
  full.struct_size = offsetof(graphcc_options_v1_3, stream) + sizeof(void*);
  EXPECT(Create((const graphcc_options*)&full) == GRAPHCC_OK);
  full.struct_size = offsetof(graphcc_options_v1_1, pool) + sizeof(void*);
  EXPECT(Create((const graphcc_options*)&full) == GRAPHCC_OK);
  full.struct_size = 16; /* The object sees the new fields: it misses the second. */
  EXPECT(Create((const graphcc_options*)&full) == GRAPHCC_INVALID_OPTION);

  graphcc_context_v1_4 context = {sizeof context, NULL, 0, NULL, 0, NULL, 0, NULL, 0};
  EXPECT(step_execute((const graphcc_context*)&context, NULL, NULL) == GRAPHCC_BAD_WORKSPACE);
  context.struct_size = offsetof(graphcc_context_v1_2, state_bytes) + sizeof(uint64_t);
  EXPECT(step_execute((const graphcc_context*)&context, NULL, NULL) == GRAPHCC_BAD_WORKSPACE);
  EXPECT(strstr(step_status_message(GRAPHCC_BAD_STATE), "state") != NULL);

  const graphcc_status status = GRAPHCC_UNSUPPORTED_CPU;
  EXPECT(strstr(step_status_message(status), "processor") != NULL);
  EXPECT(strstr(step_status_message(GRAPHCC_NO_DRIVER), "driver") != NULL);
  EXPECT(strstr(step_status_message(GRAPHCC_KERNEL_FAILED), "kernel") != NULL);
  EXPECT(strstr(step_status_message(GRAPHCC_FOREIGN_WEIGHTS), "weights") != NULL);
  return 0;
}
