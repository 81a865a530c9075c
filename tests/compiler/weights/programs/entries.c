/* Calls the entries of make_layers.py in turn, on one instance and in one workspace. */

#include "buffers.h"
#include "lm.h"

static char* ReadTensor(const graphcc_entry* entry, const char* extension) {
  char path[100];
  snprintf(path, sizeof path, "%s.%s", entry->name, extension);
  return ReadFile(path, entry->signature->inputs[0]->bytes);
}

static void Call(lm_instance* instance, const graphcc_entry* entry) {
  const size_t bytes = entry->signature->inputs[0]->bytes;
  const char* x = ReadTensor(entry, "in");
  const void* inputs[] = {NewBuffer(x, bytes)};
  void* outputs[] = {NewBuffer(x, bytes)};
  EXPECT(entry->invoke(instance, inputs, outputs) == GRAPHCC_OK);
  EXPECT(Holds(outputs[0], ReadTensor(entry, "out"), bytes));
  EXPECT(entry->workspace_bytes <= lm_WORKSPACE_BYTES);
#ifndef GPU
  static _Alignas(lm_WORKSPACE_ALIGNMENT) char workspace[lm_WORKSPACE_BYTES + 1];
  graphcc_context context = {.struct_size = sizeof context,
                             .workspace = workspace,
                             .workspace_bytes = entry->workspace_bytes};
#ifdef lm_WEIGHTS_FILE
  context.weights_bytes = lm_WEIGHTS_FILE_BYTES;
  context.weights = ReadFile(lm_WEIGHTS_FILE, lm_WEIGHTS_FILE_BYTES);
#endif
  outputs[0] = NewBuffer(x, bytes);
  EXPECT(entry->execute(&context, inputs, outputs) == GRAPHCC_OK);
  EXPECT(Holds(outputs[0], ReadTensor(entry, "out"), bytes));
#endif
}

int main(void) {
  const graphcc_model_table* table = lm_model();
  EXPECT(table->entry_count == 3);
  EXPECT(lm_INPUT_DIM0_x == 7 && lm_prefill_length50_INPUT_DIM0_x == 50);
  EXPECT((void*)table->entries[0]->invoke == (void*)lm_invoke);
  EXPECT((void*)table->entries[0]->invoke == (void*)lm_prefill_length7_invoke);
  EXPECT((void*)table->entries[1]->invoke == (void*)lm_prefill_length50_invoke);

  lm_instance* instance;
  graphcc_options options = {.struct_size = sizeof options, .threads = 2};
  EXPECT(lm_create(&options, &instance) == GRAPHCC_OK);
  for (int i = 0; i < 5; ++i) Call(instance, table->entries[i % 3]);

  const graphcc_entry* decode = table->entries[2];
  const size_t bytes = lm_decode_INPUT_BYTES_x;
  const lm_decode_inputs inputs = {.x = NewBuffer(ReadTensor(decode, "in"), bytes)};
  const lm_decode_outputs outputs = {.y = NewBuffer(ReadTensor(decode, "in"), bytes)};
  EXPECT(lm_decode_run(instance, &inputs, &outputs) == GRAPHCC_OK);
  EXPECT(Holds(outputs.y, ReadTensor(decode, "out"), bytes));
  lm_destroy(instance);

#ifndef lm_WEIGHTS_FILE
  options.weights_path = "lm.weights";
  EXPECT(lm_create(&options, &instance) == GRAPHCC_FOREIGN_WEIGHTS);
#endif
  return 0;
}
