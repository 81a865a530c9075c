#include "tests/random_graphs/generator/generate.h"

#include "compiler/frontends/model.h"
#include "hlo/ir/ops.h"
#include "tests/random_graphs/generator/op_families.h"

namespace graphcc::random_graphs {
namespace {

struct OpGenerator {
  int weight;
  Values (*add)(GraphBuilder&);
};

constexpr OpGenerator kGenerators[] = {
    {4, AddUnary},       {16, AddBinary},      {1, AddMathFunction},
    {1, AddCompare},     {3, AddSelect},       {1, AddClamp},
    {4, AddConvert},     {1, AddBitcast},      {1, AddComplexPart},
    {8, AddReshape},     {7, AddTranspose},    {6, AddSlice},
    {7, AddPad},         {4, AddReverse},      {4, AddBroadcast},
    {4, AddConcatenate}, {4, AddDynamicSlice}, {4, AddDynamicUpdateSlice},
    {4, AddGather},      {3, AddScatter},      {6, AddReduce},
    {1, AddArgMax},      {3, AddReduceWindow}, {2, AddSort},
    {6, AddDot},         {3, AddConvolution},  {4, AddWhile},
    {2, AddCase},
};

const OpGenerator& ChooseGenerator(GraphBuilder& g) {
  const OpGenerator* chosen = nullptr;
  int total = 0;
  for (auto [number, generator] : llvm::enumerate(kGenerators)) {
    const int weight = generator.weight * (g.Favours(number) ? 12 : 1);
    total += weight;
    if (g.random().Between(1, total) <= weight) chosen = &generator;
  }
  return *chosen;
}

// Most of the values that nothing uses, and some that are used, repeated, or simply inputs.
Values ChooseResults(GraphBuilder& g, mlir::ValueRange inputs) {
  Random& random = g.random();
  Values results = {g.offered().back()};
  for (const Value value : g.offered().drop_back()) {
    if (random.Percent(value.use_empty() ? 85 : 5)) results.push_back(value);
  }
  if (random.Percent(10)) results.push_back(random.Pick(results));
  if (!inputs.empty() && random.Percent(15)) results.push_back(random.Pick(inputs));
  return random.Shuffled(results);
}

void DonateInputs(Random& random, mlir::func::FuncOp main) {
  for (auto [result, type] : llvm::enumerate(main.getResultTypes())) {
    for (const int64_t input : random.Permutation(main.getNumArguments())) {
      if (main.getArgumentTypes()[input] != type ||
          main.getArgAttr(input, hlo::kDonationAttribute)) {
        continue;
      }
      if (random.Percent(60)) Donate(main, input, result);
      break;
    }
  }
}

}  // namespace

void AddOps(GraphBuilder& g, int64_t count) {
  while (count > 0) {
    const Values results = ChooseGenerator(g).add(g);
    g.Offer(results);
    if (!results.empty()) --count;
  }
}

Graph Generate(mlir::MLIRContext& context, uint64_t seed) {
  mlir::ImplicitLocOpBuilder b(mlir::UnknownLoc::get(&context), &context);
  Graph graph = {.module = mlir::ModuleOp::create(b.getLoc())};
  b.setInsertionPointToStart(graph.module->getBody());
  auto main = b.create<mlir::func::FuncOp>(kMainFunction, b.getFunctionType({}, {}));

  GraphBuilder g(*main.addEntryBlock(), seed);
  if (g.is_large()) {
    // These are the ops that work in blocks.
    g.Offer(g.random().Pick({AddDot, AddBlockedDot, AddConvolution, AddReduce})(g));
    AddOps(g, g.random().Between(0, 4));
  } else {
    AddOps(g, g.random().Between(2, 14));
  }
  const Values results = ChooseResults(g, main.getArguments());
  g.create<mlir::func::ReturnOp>(results);
  graph.inputs = g.inputs();
  graph.Tidy();
  DonateInputs(g.random(), main);
  return graph;
}

}  // namespace graphcc::random_graphs
