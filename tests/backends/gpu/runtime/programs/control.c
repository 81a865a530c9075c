/* A call waits only for conditions that depend on data. */

#include "buffers.h"
#include "counted.h"
#include "doubling.h"

static void TestCountedLoop(void) {
  enum { kCount = counted_INPUT_ELEMENTS_x };
  counted_instance* model;
  EXPECT(counted_create(NULL, &model) == GRAPHCC_OK);
  const counted_inputs inputs = {NewFloats(kCount, 7)};
  const counted_outputs outputs = {NewFloats(kCount, 0)};
  ClearCalls();
  EXPECT(counted_run(model, &inputs, &outputs) == GRAPHCC_OK);
  EXPECT(calls.cuStreamSynchronize == 0 && calls.cuMemcpyDtoHAsync_v2 == 0);
  EXPECT(calls.cuGraphLaunch >= 2 && calls.cuGraphLaunch + calls.cuLaunchKernel < 10);
  EXPECT(counted_synchronize(model) == GRAPHCC_OK && FloatAt(outputs.y + kCount - 1) == 157);
  counted_destroy(model);
}

static void TestConditions(void) {
  enum { kCount = doubling_INPUT_ELEMENTS_x };
  static const struct {
    float x, choice, y;
    int reads;
  } kCases[] = {{3, 0, 12, 4}, {9, 1, -9, 2}, {5, 3, 100, 3}, {9, -1, 81, 2}};
  doubling_instance* model;
  EXPECT(doubling_create(NULL, &model) == GRAPHCC_OK);
  doubling_inputs inputs;
  const doubling_outputs outputs = {NewFloats(kCount, 0)};
  for (size_t i = 0; i < sizeof kCases / sizeof *kCases; ++i) {
    inputs = (doubling_inputs){NewFloats(kCount, kCases[i].x), NewFloats(1, kCases[i].choice)};
    ClearCalls();
    EXPECT(doubling_run(model, &inputs, &outputs) == GRAPHCC_OK);
    EXPECT(calls.cuMemcpyDtoHAsync_v2 == kCases[i].reads);
    EXPECT(doubling_synchronize(model) == GRAPHCC_OK);
    EXPECT(FloatAt(outputs.y + kCount - 1) == kCases[i].y);
  }

  Word graph;
  void* stream = NewStream();
  EXPECT(doubling_set_stream(model, stream) == GRAPHCC_OK);
  DRIVER(cuStreamBeginCapture_v2, (Word)stream, 0);
  EXPECT(doubling_run(model, &inputs, &outputs) == GRAPHCC_CANNOT_CAPTURE);
  DRIVER(cuStreamEndCapture, (Word)stream, (Word)&graph);
  doubling_destroy(model);
}

int main(void) {
  UsePrimaryContext();
  TestCountedLoop();
  TestConditions();
  EXPECT(held == 0);
  return 0;
}
