#include "ops.h"

int Reverse_cpu(graphcc_call* call, const Reverse_arguments* args) {
  const int64_t count = args->y.elements;
  for (int64_t i = 0; i < count; ++i) args->y.data[i] = args->x.data[count - 1 - i];
  return 0;
}
