/* Each failure has its status and its message, and leaks nothing. */

#include "buffers.h"
#include "chain.h"
#include "recorder.h"

static void ExpectRefusal(int status, const char* word) {
  chain_instance* model;
  EXPECT(chain_create(NULL, &model) == status && model == NULL && held == 0);
  EXPECT(strstr(chain_status_message(status), word) != NULL);
}

static void TestUnsuitableMachines(void) {
  hidden = "libcuda.so.1";
  ExpectRefusal(GRAPHCC_NO_DRIVER, "libcuda.so.1");
  hidden = "cuGraphAddKernelNode_v2";
  ExpectRefusal(GRAPHCC_NO_DRIVER, "older");
  hidden = NULL;
  FailCall(1, kNoDevice);
  ExpectRefusal(GRAPHCC_NO_DEVICE, "no CUDA device");
  architecture = 75;
  ExpectRefusal(GRAPHCC_UNSUPPORTED_GPU, "sm_80");
  architecture = 0;
}

/* Fails each call of the driver and of the allocator in turn. */
static void TestEveryFailure(const graphcc_model_table* table, int result, int status) {
  const int held_before = held;
  for (int call = 1;; ++call) {
    void* model;
    FailCall(call, result);
    const int actual = table->create(NULL, &model);
    const int has_failed = calls_to_go == 0;
    FailCall(0, 0);
    EXPECT(has_failed ? actual == status && model == NULL : actual == GRAPHCC_OK && call > 8);
    table->destroy(model);
    EXPECT(held == held_before);
    if (!has_failed) return;
  }
}

static void TestFailedCalls(void) {
  UsePrimaryContext();
  chain_instance* model;
  EXPECT(chain_create(NULL, &model) == GRAPHCC_OK);
  chain_inputs inputs = {.x = NewFloats(chain_INPUT_ELEMENTS_x, 1)};
  float* y = NewFloats(chain_OUTPUT_ELEMENTS_y, 0);

  EXPECT(chain_run(model, &inputs, &(chain_outputs){NULL}) == GRAPHCC_NULL_POINTER);
  EXPECT(strcmp(chain_error(model), "the pointer to output 'y' is NULL") == 0);
  EXPECT(chain_run(model, &inputs, &(chain_outputs){y + 2}) == GRAPHCC_MISALIGNED_POINTER);
  EXPECT(strcmp(chain_error(model), "the pointer to output 'y' is not a multiple of 16") == 0);

  /* The first update of the graph fails, then the second, and then its launch. */
  for (int call = 1; call <= 3; ++call) {
    FailCall(call, kInvalidValue);
    EXPECT(chain_run(model, &inputs, &(chain_outputs){y}) == GRAPHCC_LAUNCH_FAILED);
    EXPECT(strstr(chain_error(model), "CUDA_ERROR_INVALID_VALUE") != NULL);
  }
  EXPECT(chain_run(model, &inputs, &(chain_outputs){y}) == GRAPHCC_OK);
  EXPECT(*chain_error(model) == '\0');
  EXPECT(chain_synchronize(model) == GRAPHCC_OK && FloatAt(y) == chain_INPUT_ELEMENTS_x + 3);

  FailCall(1, kIllegalAddress);
  EXPECT(chain_synchronize(model) == GRAPHCC_LAUNCH_FAILED);
  EXPECT(strstr(chain_error(model), "CUDA_ERROR_ILLEGAL_ADDRESS") != NULL);
  chain_destroy(model);
  EXPECT(held == 0);
}

int main(void) {
  TestUnsuitableMachines();
  TestEveryFailure(chain_model(), kOutOfMemory, GRAPHCC_OUT_OF_MEMORY);
  TestEveryFailure(chain_model(), kInvalidValue, GRAPHCC_DRIVER_ERROR);
  TestEveryFailure(recorder_model(), kOutOfMemory, GRAPHCC_OUT_OF_MEMORY);
  TestFailedCalls();
  EXPECT(chain_synchronize(NULL) == GRAPHCC_NULL_POINTER);
  EXPECT(chain_set_stream(NULL, NULL) == GRAPHCC_NULL_POINTER);
  return 0;
}
