/* The entries a and b are of one model with state, and c is of a copy of it. */

#include "buffers.h"
#include "model.h"

static const void* inputs[1];
static void* outputs[4];

/* Each call adds 2, 4 and 6 to the total. */
static int HasCounted(int calls) {
  const float total[] = {100 + 2 * calls, 200 + 4 * calls, 300 + 6 * calls};
  return Holds(outputs[model_OUTPUT_INDEX_total], total, sizeof total);
}

int main(void) {
  inputs[0] = NewBuffer(kX, sizeof kX);
  for (int i = 0; i < 4; ++i) outputs[i] = NewBuffer(kX, sizeof kX);
  model_instance* instance;
  EXPECT(model_create(NULL, &instance) == GRAPHCC_OK);
  EXPECT(model_a_invoke(instance, inputs, outputs) == GRAPHCC_OK && HasCounted(1));
  EXPECT(model_b_invoke(instance, inputs, outputs) == GRAPHCC_OK && HasCounted(2));
  EXPECT(model_c_invoke(instance, inputs, outputs) == GRAPHCC_OK && HasCounted(1));
  EXPECT(model_reset(instance) == GRAPHCC_OK);
  EXPECT(model_b_invoke(instance, inputs, outputs) == GRAPHCC_OK && HasCounted(1));
  EXPECT(model_c_invoke(instance, inputs, outputs) == GRAPHCC_OK && HasCounted(1));
  model_destroy(instance);

#ifndef GPU
  static _Alignas(64) char workspace[model_WORKSPACE_BYTES + 1], state[model_STATE_BYTES];
  graphcc_context context = {.struct_size = sizeof context,
                             .workspace = workspace,
                             .workspace_bytes = sizeof workspace,
                             .state = state,
                             .state_bytes = sizeof state,
                             .weights_bytes = model_WEIGHTS_FILE_BYTES};
  EXPECT(model_initialize_state(&context) == GRAPHCC_MISSING_WEIGHTS);
  EXPECT(model_map_weights(NULL, &context.weights) == GRAPHCC_OK);
  EXPECT(model_initialize_state(&context) == GRAPHCC_OK);
  EXPECT(model_b_execute(&context, inputs, outputs) == GRAPHCC_OK && HasCounted(1));
  EXPECT(model_execute(&context, inputs, outputs) == GRAPHCC_OK && HasCounted(2));
#endif
  return 0;
}
