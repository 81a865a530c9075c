/* The kernels of ops.pbtxt. */

#include <inttypes.h>
#include <stdio.h>

#include "ops.h"

#define PRINT_LIST(list, format) \
  printf(" |");                  \
  for (int64_t i = 0; i < (list).count; ++i) printf(" " format, (list).values[i])

int Describe_cpu(graphcc_call* call, const Describe_arguments* args) {
  printf("%" PRId64 " %g %" PRId64 " %s", args->count, args->rate, args->flag, args->label);
  PRINT_LIST(args->counts, "%" PRId64);
  PRINT_LIST(args->rates, "%g");
  PRINT_LIST(args->flags, "%" PRId64);
  PRINT_LIST(args->labels, "%s");
  printf("\n");
  return fflush(stdout);
}

int Repeat_cpu(graphcc_call* call, const Repeat_arguments* args) {
  for (int64_t i = 0; i < args->y.elements; ++i)
    ((float*)args->y.data)[i] = ((const float*)args->x.data)[i / args->times];
  args->size.data[0] = (int32_t)args->y.elements;
  return 0;
}

int RepeatGradient_cpu(graphcc_call* call, const RepeatGradient_arguments* args) {
  for (int64_t i = 0; i < args->dx.elements; ++i) args->dx.data[i] = 0;
  for (int64_t i = 0; i < args->dy.elements; ++i)
    args->dx.data[i / args->times] += args->dy.data[i];
  return 0;
}
