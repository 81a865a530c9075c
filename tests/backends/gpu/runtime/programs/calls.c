/* Instances, pointers, streams and capture. */

#include "buffers.h"
#include "chain.h"

enum { kCount = chain_INPUT_ELEMENTS_x };

static int Run(chain_instance* model, const float* x, float* y) {
  return chain_run(model, &(chain_inputs){.x = x}, &(chain_outputs){.y = y});
}

static int IsResultOf(const float* y, float x) {
  return FloatAt(y) == x * kCount + 3 && FloatAt(y + kCount - 1) == x * kCount + 5;
}

static void ExpectRuns(chain_instance* model, float value) {
  float* y = NewFloats(kCount, 0);
  EXPECT(Run(model, NewFloats(kCount, value), y) == GRAPHCC_OK);
  EXPECT(chain_synchronize(model) == GRAPHCC_OK && IsResultOf(y, value));
}

static void TestNoCurrentContext(void) {
  chain_instance* model;
  EXPECT(chain_create(NULL, &model) == GRAPHCC_OK && CurrentContext() == 0);
  EXPECT(calls.cuDevicePrimaryCtxRetain == 1);

  Word context;
  UsePrimaryContext();
  const float* x = NewFloats(kCount, 1);
  float* y = NewFloats(kCount, 0);
  DRIVER(cuCtxPopCurrent_v2, (Word)&context);
  EXPECT(Run(model, x, y) == GRAPHCC_OK && chain_synchronize(model) == GRAPHCC_OK);
  chain_destroy(model);
  EXPECT(CurrentContext() == 0);
  UsePrimaryContext();
  EXPECT(IsResultOf(y, 1));
}

static void TestSharedWeights(void) {
  chain_instance *first, *second;
  EXPECT(chain_create(NULL, &first) == GRAPHCC_OK);
  EXPECT(calls.cuMemcpyHtoDAsync_v2 == 1 && calls.cuDevicePrimaryCtxRetain == 0);
  ClearCalls();
  EXPECT(chain_create(NULL, &second) == GRAPHCC_OK);
  EXPECT(calls.cuMemcpyHtoDAsync_v2 == 0 && calls.cuModuleLoadData == 0);
  ExpectRuns(first, 2);
  chain_destroy(first);
  ExpectRuns(second, 3);
  chain_destroy(second);
}

static void TestChangingPointers(void) {
  chain_instance* model;
  EXPECT(chain_create(NULL, &model) == GRAPHCC_OK);
  const float* x[] = {NewFloats(kCount, 1), NewFloats(kCount, 2)};
  float* y[] = {NewFloats(kCount, 0), NewFloats(kCount, 0)};
  EXPECT(Run(model, x[0], y[0]) == GRAPHCC_OK);

  ClearCalls();
  EXPECT(Run(model, x[0], y[0]) == GRAPHCC_OK && calls.cuGraphExecKernelNodeSetParams_v2 == 0);
  EXPECT(Run(model, x[0], y[1]) == GRAPHCC_OK && calls.cuGraphExecKernelNodeSetParams_v2 == 1);
  EXPECT(Run(model, x[1], y[1]) == GRAPHCC_OK && calls.cuGraphExecKernelNodeSetParams_v2 == 2);
  EXPECT(calls.cuGraphLaunch == 3 && calls.cuLaunchKernel == 0);
  EXPECT(calls.cuGraphCreate == 0 && calls.cuMemAlloc_v2 == 0 && calls.cuStreamSynchronize == 0);
  EXPECT(chain_synchronize(model) == GRAPHCC_OK && IsResultOf(y[0], 1) && IsResultOf(y[1], 2));
  chain_destroy(model);
}

static void TestChangingStreams(void) {
  void* const streams[] = {NewStream(), NewStream()};
  const graphcc_options options = {.struct_size = sizeof options, .stream = streams[0]};
  chain_instance* model;
  EXPECT(chain_create(&options, &model) == GRAPHCC_OK);
  const float* x[] = {NewFloats(kCount, 1), NewFloats(kCount, 2)};
  float* y[] = {NewFloats(kCount, 0), NewFloats(kCount, 0)};

  EXPECT(Run(model, x[0], y[0]) == GRAPHCC_OK && stream_of_launch == (Word)streams[0]);
  EXPECT(chain_set_stream(model, streams[1]) == GRAPHCC_OK && calls.cuStreamWaitEvent == 1);
  EXPECT(Run(model, x[1], y[1]) == GRAPHCC_OK && stream_of_launch == (Word)streams[1]);
  EXPECT(chain_synchronize(model) == GRAPHCC_OK && IsResultOf(y[0], 1) && IsResultOf(y[1], 2));
  EXPECT(chain_set_stream(model, NULL) == GRAPHCC_OK && calls.cuStreamWaitEvent == 1);
  chain_destroy(model);
}

static void TestCapture(void) {
  void* stream = NewStream();
  chain_instance* model;
  EXPECT(chain_create(NULL, &model) == GRAPHCC_OK);
  const float* x = NewFloats(kCount, 4);
  float* y = NewFloats(kCount, 0);

  Word graph, executable;
  DRIVER(cuStreamBeginCapture_v2, (Word)stream, 0);
  EXPECT(chain_set_stream(model, stream) == GRAPHCC_OK && Run(model, x, y) == GRAPHCC_OK);
  EXPECT(chain_synchronize(model) == GRAPHCC_CANNOT_CAPTURE);
  DRIVER(cuStreamEndCapture, (Word)stream, (Word)&graph);
  EXPECT(chain_synchronize(model) == GRAPHCC_OK && FloatAt(y) == 0);

  DRIVER(cuGraphInstantiateWithFlags, (Word)&executable, graph, 0);
  DRIVER(cuGraphLaunch, executable, (Word)stream);
  EXPECT(chain_synchronize(model) == GRAPHCC_OK && IsResultOf(y, 4));
  ExpectRuns(model, 5);
  chain_destroy(model);
}

int main(void) {
  const graphcc_model_table* table = chain_model();
  EXPECT(table->entries[0]->execute == NULL && table->reset == NULL);
  EXPECT((void*)table->set_stream == (void*)chain_set_stream);
  EXPECT((void*)table->synchronize == (void*)chain_synchronize);

  void (*const tests[])(void) = {TestNoCurrentContext, TestSharedWeights, TestChangingPointers,
                                 TestChangingStreams, TestCapture};
  for (size_t i = 0; i < sizeof tests / sizeof *tests; ++i) {
    ClearCalls();
    tests[i]();
    EXPECT(held == 0);
  }
  return 0;
}
