/* Writes out what it was given. */
#include "ops.h"

int Echo_cpu(graphcc_call* call, const Echo_arguments* args) {
  if (call->struct_size != sizeof *call || args->y.shape[0] != 11) return 1;
  float* y = args->y.data;
  for (int i = 0; i < args->x.elements; ++i) *y++ = args->x.data[i];
  *y++ = (float)args->n;
  *y++ = args->first[0];
  *y++ = args->second[0];
  *y++ = args->third[0];
  *y++ = (float)args->numbers.count;
  *y++ = (float)args->numbers.values[1];
  *y++ = (float)args->scale;
  *y++ = args->words.values[1][0];
  return 0;
}
