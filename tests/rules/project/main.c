/* Prints what each library of this project computes. */

#include <stdio.h>
#include <stdlib.h>

#include "counter.h"
#include "gpu.h"
#include "reverse.h"
#include "scale.h"
#include "shift.h"
#include "steps.h"

static const float kX[2] = {1, 2};

static void Check(int status) {
  if (status == GRAPHCC_OK) return;
  fprintf(stderr, "%s\n", scale_status_message(status));
  exit(1);
}

/* Gives `invoke` kX for each input, and prints its output `last`. */
#define SHOW(model, invoke, options, last)                             \
  do {                                                                 \
    float results[2][2];                                               \
    const void* inputs[] = {kX, kX};                                   \
    void* outputs[] = {results[0], results[1]};                        \
    model##_instance* instance = NULL;                                 \
    Check(model##_create(options, &instance));                         \
    Check(invoke(instance, inputs, outputs));                          \
    model##_destroy(instance);                                         \
    printf("%s %g %g\n", #invoke, results[last][0], results[last][1]); \
  } while (0)

int main(void) {
  const graphcc_options threads = {.struct_size = sizeof threads, .threads = 2};
  SHOW(scale, scale_invoke, &threads, 0);
  SHOW(counter, counter_invoke, NULL, 1);
  SHOW(plus, plus_invoke, NULL, 0);
  SHOW(reverse, reverse_invoke, NULL, 0);
  SHOW(steps, steps_again_invoke, NULL, 0);
  SHOW(steps, steps_scale_invoke, NULL, 0); /* Its weights are in the working folder. */
  gpu_destroy(NULL);                        /* It must link, on a machine without a GPU. */
  return 0;
}
