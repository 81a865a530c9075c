/* Every way to give offsets.mlir its weights, and to fail to. The argument is a sound file. */

#include "buffers.h"
#include "model.h"

enum { kBytes = model_WEIGHTS_FILE_BYTES, kCount = model_INPUT_ELEMENTS_x };

static int32_t expected[kCount];
static const void* inputs[1];
static void* outputs[1];

static void PrepareCall(void) {
  int32_t x[kCount];
  for (int i = 0; i < kCount; ++i) x[i] = 100 * i, expected[i] = 100 * i + 7 * i % 23 - 5;
  inputs[0] = NewBuffer(x, sizeof x);
  outputs[0] = NewBuffer(x, sizeof x);
}

#ifndef GPU
static int Execute(const void* weights, uint64_t bytes) {
  static _Alignas(model_WORKSPACE_ALIGNMENT) char workspace[model_WORKSPACE_BYTES + 1];
  const graphcc_context context = {.struct_size = sizeof context,
                                   .workspace = workspace,
                                   .workspace_bytes = sizeof workspace,
                                   .weights = weights,
                                   .weights_bytes = bytes};
  PrepareCall();
  const int status = model_execute(&context, inputs, outputs);
  EXPECT(status != GRAPHCC_OK || Holds(outputs[0], expected, sizeof expected));
  return status;
}
#endif

#ifndef BARE
/* An instance that could be made must give the right answer. */
static int Create(graphcc_options options) {
  options.struct_size = sizeof options;
  model_instance* instance;
  PrepareCall();
  const int status = model_create(&options, &instance);
  EXPECT((status == GRAPHCC_OK) == (instance != NULL));
  if (status != GRAPHCC_OK) return status;
  EXPECT(model_invoke(instance, inputs, outputs) == GRAPHCC_OK);
  EXPECT(Holds(outputs[0], expected, sizeof expected));
  model_destroy(instance);
  return status;
}

static int CreateFromCopy(const char* content, size_t bytes, uint64_t flags) {
  FILE* file = fopen("copy.weights", "wb");
  EXPECT(file != NULL && fwrite(content, 1, bytes, file) == bytes && fclose(file) == 0);
  return Create((graphcc_options){.weights_path = "copy.weights", .weights_flags = flags});
}

static int IsMapped(const char* name) {
  FILE* maps = fopen("/proc/self/maps", "r");
  int found = 0;
  for (char line[4096]; fgets(line, sizeof line, maps);) found |= strstr(line, name) != NULL;
  fclose(maps);
  return found;
}

static void TestFiles(char* content) {
  EXPECT(Create((graphcc_options){0}) == GRAPHCC_OK);
  EXPECT(Create((graphcc_options){.weights_path = "absent"}) == GRAPHCC_MISSING_WEIGHTS);
  EXPECT(Create((graphcc_options){.weights_path = "."}) == GRAPHCC_MISSING_WEIGHTS);
  EXPECT(Create((graphcc_options){.weights_path = "other.weights"}) == GRAPHCC_FOREIGN_WEIGHTS);
  EXPECT(Create((graphcc_options){.weights_path = "model.h"}) == GRAPHCC_FOREIGN_WEIGHTS);
  EXPECT(Create((graphcc_options){.weights_bytes = kBytes}) == GRAPHCC_MISSING_WEIGHTS);
  EXPECT(Create((graphcc_options){.weights_flags = 2}) == GRAPHCC_UNKNOWN_OPTION);
  EXPECT(Create((graphcc_options){.weights_path = "a", .weights = content}) ==
         GRAPHCC_INVALID_OPTION);
  EXPECT(CreateFromCopy(content, kBytes + 1, 0) == GRAPHCC_CORRUPT_WEIGHTS);
  EXPECT(CreateFromCopy(content, kBytes - 1, GRAPHCC_SKIP_CHECKSUM) == GRAPHCC_TRUNCATED_WEIGHTS);
  EXPECT(CreateFromCopy(content, kBytes, GRAPHCC_SKIP_CHECKSUM) == GRAPHCC_OK);

  const void* shared;
  EXPECT(model_map_weights("absent", &shared) == GRAPHCC_MISSING_WEIGHTS && shared == NULL);
  EXPECT(model_map_weights(NULL, &shared) == GRAPHCC_OK);
  const graphcc_options lent = {
      .weights = shared, .weights_bytes = kBytes, .weights_flags = GRAPHCC_SKIP_CHECKSUM};
  EXPECT(Create(lent) == GRAPHCC_OK && Create(lent) == GRAPHCC_OK && IsMapped(".weights"));
  model_unmap_weights(shared);
  model_unmap_weights(NULL);
}
#endif

static void ExpectEverywhere(const char* content, size_t bytes, int status) {
  EXPECT(model_check_weights(content, bytes) == status);
#ifndef BARE
  EXPECT(Create((graphcc_options){.weights = content, .weights_bytes = bytes}) == status);
  EXPECT(CreateFromCopy(content, bytes, 0) == status);
  EXPECT(!IsMapped(".weights"));
#endif
}

int main(int argc, char** argv) {
  EXPECT(argc == 2);
  char* content = ReadFile(argv[1], kBytes);
  const graphcc_model_table* table = model_model();
  EXPECT(strcmp(table->weights_file, model_WEIGHTS_FILE) == 0);
  EXPECT(table->weights_file_bytes == kBytes && table->check_weights == model_check_weights);

  ExpectEverywhere(content, kBytes, GRAPHCC_OK);
  for (int i = 0; i < kBytes; ++i) {
    ExpectEverywhere(content, i, GRAPHCC_TRUNCATED_WEIGHTS);
    content[i] ^= 1 << i % 7;
    ExpectEverywhere(content, kBytes, i < 8 ? GRAPHCC_FOREIGN_WEIGHTS : GRAPHCC_CORRUPT_WEIGHTS);
    content[i] ^= 1 << i % 7;
  }
  EXPECT(model_check_weights(NULL, kBytes) == GRAPHCC_MISSING_WEIGHTS);
  EXPECT(model_check_weights(content + 4, kBytes) == GRAPHCC_MISALIGNED_WEIGHTS);
  EXPECT(model_check_weights(content, kBytes + 1) == GRAPHCC_OK);
#ifndef GPU
  EXPECT(Execute(content, kBytes) == GRAPHCC_OK);
  EXPECT(Execute(NULL, 0) == GRAPHCC_MISSING_WEIGHTS);
  EXPECT(Execute(content, kBytes - 1) == GRAPHCC_TRUNCATED_WEIGHTS);
  EXPECT(Execute(ReadFile("other.weights", kBytes), kBytes) == GRAPHCC_FOREIGN_WEIGHTS);
#endif
#ifndef BARE
  TestFiles(content);
#endif
  return 0;
}
