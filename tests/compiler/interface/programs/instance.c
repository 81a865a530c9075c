/* The functions of an instance. */

#include "check.h"
#include "step.h"

static void TestCalls(step_instance* model) {
  float result[step_OUTPUT_ELEMENTS_total];
  step_inputs inputs = {.x = kX, .state_total = kTotal};
  step_outputs outputs = {.total = result};
  EXPECT(step_run(model, &inputs, &outputs) == GRAPHCC_OK && IsExpected(result));

  /* The pair shares one buffer. */
  memcpy(result, kTotal, step_INPUT_BYTES_state_total);
  const void* in[step_INPUT_COUNT] = {
      [step_INPUT_INDEX_x] = kX, [step_INPUT_INDEX_state_total] = result};
  void* out[step_OUTPUT_COUNT] = {[step_INPUT_PAIR_state_total] = result};
  EXPECT(step_invoke(model, in, out) == GRAPHCC_OK && IsExpected(result));
}

static void TestNullPointers(step_instance* model) {
  float result[6];
  step_inputs inputs = {.x = kX};
  step_outputs outputs = {0};
  EXPECT(step_run(model, &inputs, &outputs) == GRAPHCC_NULL_POINTER);
  EXPECT(strcmp(step_error(model), "the pointer to input 'state['total']' is NULL") == 0);
  inputs.state_total = kTotal;
  EXPECT(step_run(model, &inputs, &outputs) == GRAPHCC_NULL_POINTER);
  EXPECT(strcmp(step_error(model), "the pointer to output 'total' is NULL") == 0);
  outputs.total = result;
  EXPECT(step_run(model, NULL, &outputs) == GRAPHCC_NULL_POINTER);
  EXPECT(step_run(model, &inputs, NULL) == GRAPHCC_NULL_POINTER);
  EXPECT(step_run(NULL, &inputs, &outputs) == GRAPHCC_NULL_POINTER);
  EXPECT(strcmp(step_error(NULL), "the instance is NULL") == 0);
  EXPECT(step_run(model, &inputs, &outputs) == GRAPHCC_OK && *step_error(model) == '\0');
  EXPECT(step_create(NULL, NULL) == GRAPHCC_NULL_POINTER);
}

/* Options as a later release might declare them. */
static int CreateWith(uint32_t struct_size, int32_t threads, uint32_t later_field) {
  struct {
    graphcc_options known;
    uint32_t later[8];
  } options = {{.struct_size = struct_size, .threads = threads}, {later_field}};
  step_instance* model = (step_instance*)&options;
  int status = step_create(&options.known, &model);
  EXPECT((model != NULL) == (status == GRAPHCC_OK));
  step_destroy(model);
  return status;
}

static void TestOptions(void) {
  const uint32_t size = sizeof(graphcc_options);
  EXPECT(CreateWith(size, 4, 1) == GRAPHCC_OK);
  EXPECT(CreateWith(size, -1, 0) == GRAPHCC_OK);
  EXPECT(CreateWith(size, -2, 0) == GRAPHCC_INVALID_OPTION);
  EXPECT(CreateWith(0, 0, 1) == GRAPHCC_OK);
  EXPECT(CreateWith(0, -2, 0) == GRAPHCC_INVALID_OPTION);
  EXPECT(CreateWith(4, -2, 0) == GRAPHCC_OK); /* `threads` lies past the end. */
  EXPECT(CreateWith(size + 16, 0, 0) == GRAPHCC_OK);
  EXPECT(CreateWith(size + 16, 0, 1) == GRAPHCC_UNKNOWN_OPTION);
  EXPECT(CreateWith(5, 0, 0) == GRAPHCC_INVALID_OPTION);
  EXPECT(CreateWith(0xCDCDCDC0, 0, 0) == GRAPHCC_INVALID_OPTION);
  EXPECT(strcmp(step_status_message(GRAPHCC_OUT_OF_MEMORY), "out of memory") == 0);
}

int main(void) {
  step_instance* model;
  EXPECT(step_create(NULL, &model) == GRAPHCC_OK);
  TestCalls(model);
  TestNullPointers(model);
  step_destroy(model);
  TestOptions();
  return 0;
}
