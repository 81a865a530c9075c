/* Each instance has its own state on the device. */

#include "buffers.h"
#include "recorder.h"

/* The first total starts at 100, and each call adds twice `x`. */
static float Record(recorder_instance* model, float x) {
  void* outputs[recorder_OUTPUT_COUNT];
  for (int i = 0; i < recorder_OUTPUT_COUNT; ++i) outputs[i] = NewFloats(3, 0);
  const void* inputs[] = {NewFloats(3, x)};
  EXPECT(recorder_invoke(model, inputs, outputs) == GRAPHCC_OK);
  EXPECT(recorder_synchronize(model) == GRAPHCC_OK);
  return FloatAt(outputs[recorder_OUTPUT_INDEX_total]);
}

int main(void) {
  UsePrimaryContext();
  recorder_instance *first, *second;
  EXPECT(recorder_create(NULL, &first) == GRAPHCC_OK);
  EXPECT(recorder_create(NULL, &second) == GRAPHCC_OK);
  EXPECT(Record(first, 1) == 102);
  EXPECT(Record(second, 5) == 110);
  EXPECT(Record(first, 2) == 106);
  EXPECT(recorder_reset(first) == GRAPHCC_OK);
  EXPECT(Record(first, 3) == 106);
  EXPECT(Record(second, 1) == 112);
  recorder_destroy(first);
  recorder_destroy(second);
  EXPECT(held == 0);
  return 0;
}
