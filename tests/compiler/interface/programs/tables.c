/* Two models in one program, used through their tables. `bare` has no runtime. */

#include <stddef.h>

#include "bare.h"
#include "check.h"
#include "step.h"

#define END_OF(type, field) (offsetof(type, field) + sizeof(((type*)0)->field))

static void TestSignature(const graphcc_signature* signature) {
  EXPECT(signature->struct_size == END_OF(graphcc_signature, outputs));
  EXPECT(signature->input_count == 3 && signature->output_count == 1);
  const graphcc_tensor* unused = signature->inputs[1];
  EXPECT(unused->type == GRAPHCC_I32 && unused->may_be_null && unused->paired_with == -1);
  const graphcc_tensor* total = signature->inputs[2];
  EXPECT(total->struct_size == END_OF(graphcc_tensor, paired_with));
  EXPECT(strcmp(total->name, "state['total']") == 0 && total->type == GRAPHCC_F32);
  EXPECT(total->rank == 2 && total->dimensions[0] == 2 && total->dimensions[1] == 3);
  EXPECT(total->bytes == 24 && !total->may_be_null && total->paired_with == 0);
  EXPECT(signature->outputs[0]->paired_with == 2);
}

int main(void) {
  const graphcc_model_table* model = step_model();
  EXPECT(model->struct_size == END_OF(graphcc_model_table, check_weights) && model->version == 1);
  EXPECT(!model->state_bytes && !model->initialize_state && !model->reset);
  EXPECT(strcmp(model->name, "step") == 0 && model->entry_count == 1);
  const graphcc_entry* entry = model->entries[0];
  EXPECT(entry->struct_size == END_OF(graphcc_entry, invoke) && strcmp(entry->name, "main") == 0);
  EXPECT(entry->workspace_bytes == step_WORKSPACE_BYTES);
  EXPECT(entry->workspace_alignment == step_WORKSPACE_ALIGNMENT);
  TestSignature(entry->signature);

  float result[6];
  const void* inputs[] = {kX, NULL, kTotal};
  void* outputs[] = {result};
  void* instance;
  EXPECT(model->create(NULL, &instance) == GRAPHCC_OK);
  EXPECT(entry->invoke(instance, inputs, outputs) == GRAPHCC_OK && IsExpected(result));
  EXPECT(*model->error(instance) == '\0' && strcmp(model->status_message(0), "success") == 0);
  model->destroy(instance);

  const graphcc_model_table* bare = bare_model();
  EXPECT(strcmp(bare->name, "bare") == 0 && bare->entries[0]->execute == bare_execute);
  EXPECT(!bare->create && !bare->destroy && !bare->error && !bare->entries[0]->invoke);
  return 0;
}
