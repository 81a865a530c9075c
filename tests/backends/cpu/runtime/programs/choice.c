/* Runs scale.mlir in each way, and prints what became of that. */

#include "scale.h"
#include "tests/compiler/interface/programs/check.h"

enum { kCount = scale_INPUT_ELEMENTS_arg0 };

static float x[kCount];
static float y[kCount];
static _Alignas(scale_WORKSPACE_ALIGNMENT) char workspace[scale_WORKSPACE_BYTES + 1];

static void CheckAndClear(void) {
  for (int i = 0; i < kCount; ++i) EXPECT(y[i] == (float)(i / 2 * (i % 7)));
  memset(y, 0, sizeof y);
}

int main(int argc, char** argv) {
  const int execute_checks = argc > 1 && strcmp(argv[1], "list") == 0;
  for (int i = 0; i < kCount; ++i) x[i] = (float)i / 2;
  const void* inputs[] = {x};
  void* outputs[] = {y};
  const graphcc_context context = {sizeof context, workspace, scale_WORKSPACE_BYTES};

  scale_instance* model;
  const int status = scale_create(NULL, &model);
  puts(scale_status_message(status));
  if (status != GRAPHCC_OK) {
    EXPECT(status == GRAPHCC_UNSUPPORTED_CPU && model == NULL && scale_choose_execute() == NULL);
    if (execute_checks) EXPECT(scale_execute(&context, inputs, outputs) == status);
    return 0;
  }
  EXPECT(scale_invoke(model, inputs, outputs) == GRAPHCC_OK);
  CheckAndClear();
  scale_destroy(model);
  EXPECT(scale_execute(&context, inputs, outputs) == GRAPHCC_OK);
  CheckAndClear();
  EXPECT(scale_choose_execute()(&context, inputs, outputs) == GRAPHCC_OK);
  CheckAndClear();
  return 0;
}
