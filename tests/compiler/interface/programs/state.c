/* A model with state, through NAME_execute and, unless it is BARE, through instances. */

#include "check.h"
#include "recorder.h"

typedef struct Result {
  float before[3];
  int32_t calls;
  float first[3];
  float total[3];
} Result;

static Result result;
static void* const outputs[] = {result.before, &result.calls, result.first, result.total};
static const void* const one_two_three[] = {kX};
static const void* const four_five_six[] = {kX + 3};

/* By the last of each vector's elements. */
static int Gave(float before, int32_t calls, float first, float total) {
  return result.before[2] == before && result.calls == calls && result.first[2] == first &&
         result.total[2] == total;
}

static _Alignas(recorder_WORKSPACE_ALIGNMENT) char workspace[recorder_WORKSPACE_BYTES + 1];
static _Alignas(recorder_STATE_ALIGNMENT) char states[2][recorder_STATE_BYTES];

static graphcc_context ContextWith(char* state, uint64_t bytes) {
  return (graphcc_context){.struct_size = sizeof(graphcc_context),
                           .workspace = workspace,
                           .workspace_bytes = sizeof workspace,
                           .state = state,
                           .state_bytes = bytes};
}

static void TestExecute(void) {
  const graphcc_context first = ContextWith(states[0], recorder_STATE_BYTES);
  const graphcc_context copy = ContextWith(states[1], recorder_STATE_BYTES);
  memset(states, 0xA5, sizeof states);
  EXPECT(recorder_initialize_state(&first) == GRAPHCC_OK && states[1][0] == (char)0xA5);
  EXPECT(recorder_execute(&first, one_two_three, outputs) == GRAPHCC_OK && Gave(1, 1, 3, 306));
  memcpy(states[1], states[0], recorder_STATE_BYTES);
  memset(workspace, 0xA5, sizeof workspace);
  EXPECT(recorder_execute(&first, four_five_six, outputs) == GRAPHCC_OK && Gave(300, 2, 3, 318));
  EXPECT(recorder_execute(&copy, one_two_three, outputs) == GRAPHCC_OK && Gave(300, 2, 3, 312));
  EXPECT(recorder_execute(&first, one_two_three, outputs) == GRAPHCC_OK && Gave(306, 3, 3, 324));
}

static void ExpectRefused(graphcc_context context) {
  EXPECT(recorder_initialize_state(&context) == GRAPHCC_BAD_STATE);
  EXPECT(recorder_execute(&context, one_two_three, outputs) == GRAPHCC_BAD_STATE);
}

static void TestBadStates(void) {
  ExpectRefused(ContextWith(NULL, recorder_STATE_BYTES));
  ExpectRefused(ContextWith(states[0], recorder_STATE_BYTES - 1));
  ExpectRefused(ContextWith(states[0] + 4, recorder_STATE_BYTES));
  graphcc_context older = ContextWith(states[0], recorder_STATE_BYTES);
  older.struct_size = offsetof(graphcc_context, state);
  ExpectRefused(older);
  EXPECT(recorder_initialize_state(NULL) == GRAPHCC_BAD_STATE);
}

#ifndef BARE
static void TestInstances(void) {
  recorder_instance* a;
  recorder_instance* b;
  const graphcc_options options = {.struct_size = sizeof options, .threads = 2};
  EXPECT(recorder_create(NULL, &a) == GRAPHCC_OK && recorder_create(&options, &b) == GRAPHCC_OK);
  EXPECT(recorder_invoke(a, one_two_three, outputs) == GRAPHCC_OK && Gave(1, 1, 3, 306));
  EXPECT(recorder_invoke(b, four_five_six, outputs) == GRAPHCC_OK && Gave(1, 1, 6, 312));
  EXPECT(recorder_invoke(a, NULL, outputs) == GRAPHCC_NULL_POINTER);
  EXPECT(recorder_invoke(a, four_five_six, outputs) == GRAPHCC_OK && Gave(300, 2, 3, 318));

  EXPECT(recorder_reset(a) == GRAPHCC_OK && recorder_reset(NULL) == GRAPHCC_NULL_POINTER);
  EXPECT(recorder_invoke(a, four_five_six, outputs) == GRAPHCC_OK && Gave(1, 1, 6, 312));
  EXPECT(recorder_invoke(b, one_two_three, outputs) == GRAPHCC_OK && Gave(300, 2, 6, 318));
  EXPECT(recorder_model()->reset(b) == GRAPHCC_OK);
  EXPECT(recorder_invoke(b, one_two_three, outputs) == GRAPHCC_OK && Gave(1, 1, 3, 306));
  recorder_destroy(a);
  recorder_destroy(b);
}
#endif

int main(void) {
  const graphcc_model_table* table = recorder_model();
  EXPECT(recorder_INPUT_COUNT == 1 && recorder_OUTPUT_COUNT == 4);
  EXPECT(table->state_bytes == recorder_STATE_BYTES);
  EXPECT(table->state_alignment == recorder_STATE_ALIGNMENT);
  EXPECT(table->initialize_state == recorder_initialize_state);
  TestExecute();
  TestBadStates();
#ifdef BARE
  EXPECT(table->reset == NULL);
#else
  TestInstances();
#endif
  return 0;
}
