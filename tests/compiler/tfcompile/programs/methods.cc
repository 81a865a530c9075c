// The class of models/graph.pbtxt, compiled with names as outer::inner::Graph, and without them as
// other::Graph.

#include <type_traits>
#include <utility>

#include "check.h"
#include "graph.h"
#include "other.h"

using outer::inner::Graph;
using Base = tensorflow::XlaCompiledCpuFunction;

static_assert(Graph::kNumArgs == 4 && Graph::kNumResults == 3 && Graph::kNumVariables == 2, "");
static_assert(!std::is_copy_constructible<Graph>::value, "");
static_assert(std::has_virtual_destructor<Base>::value, "");
static_assert(std::is_same<decltype(std::declval<Graph>().var_scale()), const float&>::value, "");
static_assert(std::is_same<decltype(std::declval<Graph>().arg1()), tensorflow::int64&>::value, "");

static void OwnBuffers() {
  Graph graph;
  EXPECT(graph.num_args() == 4 && graph.num_results() == 3 && graph.num_variables() == 2);
  EXPECT(Graph::ArgSize(0) == 96 && graph.arg_size(1) == 8 && graph.var_scale_size() == 4);
  EXPECT(graph.arg_x_count() == 24 && graph.result1_size() == 8 && graph.var_total_count() == 24);
  EXPECT(&graph.arg_x(1, 2, 1) == graph.arg0_data() + 21 && graph.arg_data(0) == graph.arg0_data());
  EXPECT(reinterpret_cast<uintptr_t>(graph.arg1_data()) % 64 == 0);

  for (int i = 0; i < 24; ++i) graph.arg0_data()[i] = static_cast<float>(i);
  graph.arg1() = 41;
  XLA_ALIGN const float scale = 3;
  graph.set_var_scale_data(&scale);
  EXPECT(graph.Run() && graph.Run() && graph.error_msg().empty());

  const Graph& done = graph;
  EXPECT(done.result_y(1, 0, 2) == 42 && done.result0(0, 0, 1) == 3 && done.result1() == 42);
  EXPECT(done.var_total(1, 2, 3) == 46 && done.arg_x(1, 2, 3) == 23);
  EXPECT(done.results()[0] == done.result_y_data() && done.result_data(2) == done.var_total_data());
  EXPECT(done.ProgramShape() == nullptr && !done.hlo_profiling_enabled());
}

static void CallersBuffers() {
  Graph graph(Graph::AllocMode::RESULTS_PROFILES_AND_TEMPS_ONLY);
  EXPECT(graph.arg_data(0) == nullptr && !graph.Run());

  XLA_ALIGN float memory[1 + 24 + 24];
  for (float& element : memory) element = 2;
  const int64_t steps = 6;
  graph.set_var_scale_data(memory);
  graph.set_arg_x_data(memory + 1);
  graph.set_var_total_data(memory + 25);
  graph.set_arg1_data(&steps);
  EXPECT(graph.Run() && graph.result_y(1, 2, 3) == 4 && graph.result1() == 7);
  EXPECT(memory[24] == 2 && memory[25] == 4 && memory[48] == 4);

  Base moved(std::move(graph));
  EXPECT(moved.Run() && memory[48] == 6);
}

static void Lookups() {
  const Graph graph(Base::AllocMode::ARGS_RESULTS_PROFILES_AND_TEMPS);
  EXPECT(graph.HasNameIndices() && graph.LookupArgIndex("x") == 0);
  EXPECT(graph.LookupVariableIndex("scale") == 2 && graph.LookupVariableIndex("total") == 3);
  EXPECT(graph.LookupResultIndex("y") == 0);
  for (const char* name : {"", "steps", "total", "absent"}) {
    EXPECT(graph.LookupArgIndex(name) == -1 && graph.LookupResultIndex(name) == -1);
  }
  EXPECT(graph.LookupVariableIndex("x") == -1);
  EXPECT(!strcmp(graph.GetArgName(0), "x") && !strcmp(graph.GetResultName(0), "y"));
  EXPECT(!strcmp(graph.GetVariableName(1), "total"));
  EXPECT(!graph.GetArgName(-1) && !graph.GetResultName(3) && !graph.GetVariableName(2));

  other::Graph nameless;
  nameless.set_thread_pool(static_cast<const Eigen::ThreadPoolDevice*>(nullptr));
  EXPECT(!nameless.HasNameIndices() && nameless.LookupArgIndex("x") == -1 && nameless.Run());
}

int main() {
  OwnBuffers();
  CallersBuffers();
  Lookups();
}
