#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ops.h"

int live_counters;

int Repeat_cpu(graphcc_call* call, const Repeat_arguments* args) {
  for (int64_t i = 0; i < args->y.elements; ++i) {
    if (args->x.data[i / args->times] < 0) return graphcc_fail(call, "a negative element, 100%s");
    args->y.data[i] = (float)args->factor * args->x.data[i / args->times];
  }
  return 0;
}

int RepeatGrad_cpu(graphcc_call* call, const RepeatGrad_arguments* args) {
  (void)call;
  for (int64_t i = 0; i < args->dx.elements; ++i) args->dx.data[i] = 0;
  for (int64_t i = 0; i < args->dy.elements; ++i) {
    args->dx.data[i / args->times] += (float)args->factor * args->dy.data[i];
  }
  return 0;
}

/* This would go wrong if the output overlapped the input. */
int Reverse_cpu(graphcc_call* call, const Reverse_arguments* args) {
  (void)call;
  const int64_t bytes = args->x.type == GRAPHCC_F32 ? 4 : 8;
  for (int64_t i = 0; i < args->n; ++i) {
    memcpy((char*)args->y.data + i * bytes, (const char*)args->x.data + (args->n - 1 - i) * bytes,
           (size_t)bytes);
  }
  return 0;
}

static void FreeCounter(void* counter) {
  --live_counters;
  free(counter);
}

int Count_cpu(graphcc_call* call, const Count_arguments* args) {
  if (call->state == NULL) {
    ++live_counters;
    call->state = calloc(1, sizeof(int32_t));
    call->free_state = FreeCounter;
  }
  int32_t* counter = (int32_t*)call->state;
  if (*counter == args->limit) return graphcc_fail(call, "at the limit");
  *args->count.data = (*counter)++;
  return 0;
}

int Print_cpu(graphcc_call* call, const Print_arguments* args) {
  (void)call;
  printf("%s rank %d:", args->label, (int)args->x.rank);
  for (int64_t i = 0; i < args->x.elements; ++i) printf(" %g", args->x.data[i]);
  return puts(";") < 0;
}

int Describe_cpu(graphcc_call* call, const Describe_arguments* args) {
  (void)call;
  for (int64_t i = 0; i < args->zeros.elements; ++i) args->zeros.data[i] = 0;
  for (int64_t i = 0; i < args->zeros.rank; ++i) printf("%d ", (int)args->zeros.shape[i]);
  for (int64_t i = 0; i < args->weights.count; ++i) printf("%g ", args->weights.values[i]);
  for (int64_t i = 0; i < args->flags.count; ++i) printf("%d ", (int)args->flags.values[i]);
  for (int64_t i = 0; i < args->words.count; ++i) printf("<%s> ", args->words.values[i]);
  return printf("%d\n", (int)args->default_) < 0;
}
