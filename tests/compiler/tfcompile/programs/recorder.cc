// A SavedModel that writes its variables: with them frozen, with threads too, and with them fed.

#include "check.h"
#include "fed.h"
#include "frozen.h"
#include "threaded.h"

template <typename Model>
static void EachInstanceHasItsState() {
  Model first;
  Model second;
  first.arg_feed_x(1) = 5;
  EXPECT(first.Run() && first.Run() && second.Run() && first.num_variables() == 0);
  EXPECT(first.result_fetch_calls() == 2 && first.result_fetch_total(1) == 220);
  EXPECT(second.result_fetch_calls() == 1 && second.result_fetch_total(1) == 200);
}

static void VariablesAreArguments() {
  Fed fed;
  EXPECT(fed.num_variables() == 5 && fed.num_results() == 4 + 4);
  for (int i = 0; i < fed.num_variables(); ++i) {
    EXPECT(strncmp(fed.GetVariableName(i), "param_", 6) == 0);
    EXPECT(fed.LookupVariableIndex(fed.GetVariableName(i)) == 1 + i);
  }
  EXPECT(fed.Run() && fed.Run());
  EXPECT(fed.result_fetch_calls() == 2 && fed.result_fetch_total(1) == 0);
}

int main() {
  EachInstanceHasItsState<Frozen>();
  EachInstanceHasItsState<Threaded>();
  VariablesAreArguments();
}
