/* Runs each model of models.h through its table, with nothing from the C library. It reads any file
   of weights. Then for each entry it reads the inputs, and writes the outputs and the stack that
   the call used. */
#include "driver.h"

#include "models.h"

#define CHECK(condition) \
  if (!(condition)) return __LINE__

enum { kMaxTensors = 256, kMemoryBytes = 64 << 20, kWatchedBytes = 128 << 10, kPaint = 0xA5 };

static unsigned char memory[kMemoryBytes];
static size_t taken;
static unsigned char* weights; /* Of the model at hand, if they are in a file. */

static void* Take(uint64_t bytes, size_t alignment) {
  taken += -(uintptr_t)(memory + taken) % alignment;
  void* start = memory + taken;
  taken += (size_t)bytes;
  return start;
}

/* Paints the stack below the caller, and says how much had changed since the last time. */
__attribute__((noinline)) static uint32_t WatchStack(void) {
  unsigned char frame[kWatchedBytes];
  volatile unsigned char* volatile stack = frame;
  uint32_t untouched = 0;
  while (untouched < kWatchedBytes && stack[untouched] == kPaint) ++untouched;
  for (uint32_t i = 0; i < kWatchedBytes; ++i) stack[i] = kPaint;
  return kWatchedBytes - untouched;
}

static int AreEqual(const unsigned char* a, const unsigned char* b, uint64_t bytes) {
  while (bytes > 0 && *a++ == *b++) --bytes;
  return bytes == 0;
}

/* An instance must give the same bits as `execute`, with any number of threads. */
static int CheckInstance(const graphcc_model_table* model, const graphcc_entry* entry, int threads,
                         const void* const* inputs, void* const* expected) {
  const graphcc_signature* signature = entry->signature;
  graphcc_options options = {.struct_size = sizeof options, .threads = threads};
  void* outputs[kMaxTensors];
  void* instance;
  if (weights != NULL && !__STDC_HOSTED__) { /* Or else the instance maps the file. */
    CHECK(model->create(&options, &instance) == GRAPHCC_MISSING_WEIGHTS);
    options.weights = weights;
    options.weights_bytes = model->weights_file_bytes;
  }
  for (int i = 0; i < signature->output_count; ++i) {
    outputs[i] = Take(signature->outputs[i]->bytes, 8);
  }
  CHECK(taken <= kMemoryBytes);
  CHECK(model->create(&options, &instance) == GRAPHCC_OK);
  Idle(); /* So that the call has to wake the threads. */
  CHECK(entry->invoke(instance, inputs, outputs) == GRAPHCC_OK);
  model->destroy(instance);
  for (int i = 0; i < signature->output_count; ++i) {
    CHECK(AreEqual(outputs[i], expected[i], signature->outputs[i]->bytes));
  }
  return 0;
}

static int RunEntry(const graphcc_model_table* model, const graphcc_entry* entry) {
  const graphcc_signature* signature = entry->signature;
  void* inputs[kMaxTensors];
  void* outputs[kMaxTensors];
  CHECK(entry->struct_size <= sizeof *entry && signature->struct_size == sizeof *signature);
  CHECK(signature->input_count <= kMaxTensors && signature->output_count <= kMaxTensors);
  graphcc_context context = {.struct_size = sizeof context,
                             .workspace = Take(entry->workspace_bytes, entry->workspace_alignment),
                             .workspace_bytes = entry->workspace_bytes,
                             .weights = weights,
                             .weights_bytes = model->weights_file_bytes};
  for (int i = 0; i < signature->input_count; ++i) {
    inputs[i] = Take(signature->inputs[i]->bytes, 8);
    CHECK(taken <= kMemoryBytes && ReadBytes(inputs[i], (size_t)signature->inputs[i]->bytes));
  }
  for (int i = 0; i < signature->output_count; ++i) {
    outputs[i] = Take(signature->outputs[i]->bytes, 8);
  }
  CHECK(taken <= kMemoryBytes);
  WatchStack();
  CHECK(entry->execute(&context, (const void* const*)inputs, outputs) == GRAPHCC_OK);
  const uint32_t stack_bytes = WatchStack();
  for (int i = 0; i < signature->output_count; ++i) {
    CHECK(WriteBytes(outputs[i], (size_t)signature->outputs[i]->bytes));
  }
  CHECK(WriteBytes(&stack_bytes, sizeof stack_bytes));
  if (model->create == NULL) return 0;
  const int line = CheckInstance(model, entry, 3, (const void* const*)inputs, outputs);
  return line != 0 ? line : CheckInstance(model, entry, -1, (const void* const*)inputs, outputs);
}

static int ReadWeights(const graphcc_model_table* model) {
  const uint64_t bytes = model->weights_file_bytes;
  weights = Take(bytes, 64);
  CHECK(taken <= kMemoryBytes && ReadBytes(weights, (size_t)bytes));
  CHECK(model->check_weights(weights, bytes - 1) == GRAPHCC_TRUNCATED_WEIGHTS);
  weights[bytes - 1] ^= 1;
  CHECK(model->check_weights(weights, bytes) == GRAPHCC_CORRUPT_WEIGHTS);
  weights[bytes - 1] ^= 1;
  CHECK(model->check_weights(weights, bytes) == GRAPHCC_OK);
  return 0;
}

static int RunModel(const graphcc_model_table* model) {
  taken = 0;
  weights = NULL;
  int line = model->weights_file == NULL ? 0 : ReadWeights(model);
  for (int i = 0; line == 0 && i < model->entry_count; ++i) {
    line = RunEntry(model, model->entries[i]);
  }
  return line;
}

int RunModels(void) {
  const graphcc_model_table* const models[] = {MODELS};
  for (size_t i = 0; i < sizeof models / sizeof *models; ++i) {
    const int line = RunModel(models[i]);
    if (line != 0) return line;
  }
  return 0;
}
