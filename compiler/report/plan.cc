#include "compiler/report/plan.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "backends/common/cost.h"
#include "backends/common/loop_steps.h"
#include "backends/common/places.h"
#include "backends/common/planning/liveness.h"
#include "backends/common/step_names.h"
#include "compiler/frontends/text.h"
#include "compiler/report/source_names.h"
#include "hlo/ir/plan_ops.h"
#include "hlo/literal/literal.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/FormatVariadic.h"

namespace graphcc::report {
namespace {

namespace json = llvm::json;
using mlir::Operation;
using mlir::Value;

constexpr size_t kMaxTitleBytes = 300;

// Follows a value back through loops and branches, to every value that it may be.
llvm::SmallVector<Value> OriginsOf(Value value) {
  llvm::SetVector<Value> found;
  const auto add = [&](Value next) { found.insert(hlo::SkipViews(next)); };
  const auto add_returned = [&](mlir::Region& region, unsigned number) {
    add(region.front().getTerminator()->getOperand(number));
  };
  llvm::SmallVector<Value> origins;
  add(value);
  for (size_t visited = 0; visited < found.size();) {  // The list grows meanwhile.
    const Value next = found[visited++];
    auto result = mlir::dyn_cast<mlir::OpResult>(next);
    auto argument = mlir::dyn_cast<mlir::BlockArgument>(next);
    Operation* owner = result ? result.getOwner() : argument.getOwner()->getParentOp();
    const unsigned number = result ? result.getResultNumber() : argument.getArgNumber();
    if (auto loop = mlir::dyn_cast<hlo::WhileOp>(owner)) {
      add(loop->getOperand(number));
      add_returned(loop.getBody(), number);
    } else if (mlir::isa<hlo::CaseOp>(owner)) {
      for (mlir::Region& branch : owner->getRegions()) add_returned(branch, number);
    } else {
      origins.push_back(next);
    }
  }
  return origins;
}

// The loops and branches around a step, the outermost first, and how often they run it.
void AddControl(Operation* step, json::Object& object) {
  json::Array places;
  double runs = 1;
  bool is_exact = true;
  for (mlir::Region* region = step->getParentRegion();
       !mlir::isa<mlir::func::FuncOp>(region->getParentOp()); region = region->getParentRegion()) {
    auto loop = mlir::dyn_cast<hlo::WhileOp>(region->getParentOp());
    const std::optional<int64_t> steps = loop ? codegen::LoopSteps(loop) : std::nullopt;
    runs *= static_cast<double>(steps.value_or(1));
    is_exact &= steps.has_value();
    std::string place =
        loop ? "a loop of unknown length" : "branch " + std::to_string(region->getRegionNumber());
    if (steps) place = llvm::formatv("a loop of {0} steps", *steps);
    places.insert(places.begin(), place);
  }
  object["inside"] = std::move(places);
  object["runs"] = runs;
  object["runs_exactly"] = is_exact;
}

void AddContents(Operation* step, json::Object& object) {
  std::map<llvm::StringRef, int64_t> counts;
  using Source = std::pair<std::string, std::string>;  // A name and a line.
  llvm::SetVector<Source, std::vector<Source>, std::set<Source>> sources;
  const auto add_source = [&](Operation* op) {
    const Source source(SourceName(op->getLoc()), SourceLine(op->getLoc()));
    if (!source.first.empty()) sources.insert(source);
  };
  auto fusion = mlir::dyn_cast<hlo::FusionOp>(step);
  if (fusion) add_source(codegen::MainOp(fusion));
  step->walk([&](Operation* op) {
    if (op->hasTrait<mlir::OpTrait::IsTerminator>()) return;
    if (mlir::isa<hlo::ConstantOp, hlo::FusionOp>(op)) return;
    ++counts[op->getName().stripDialect()];
    add_source(op);
  });
  json::Object ops;
  for (auto [name, count] : counts) ops[name.str()] = count;
  json::Array names;
  for (const auto& [name, line] : sources) names.push_back(json::Array{name, line});
  object["ops"] = std::move(ops);
  object["sources"] = std::move(names);
}

void AddCost(Operation* step, json::Object& object) {
  const auto add = [&](auto typed, const codegen::Cost& cost) {
    object["title"] = Printable(codegen::DescribeStep(typed), kMaxTitleBytes);
    object["flops"] = cost.flops;
    object["bytes"] = cost.bytes;
  };
  llvm::TypeSwitch<Operation*>(step)
      .Case<hlo::CopyOp, hlo::FusionOp>([&](auto op) { add(op, codegen::EstimateCost(op)); })
      .Case([&](hlo::CustomCallOp call) { add(call, {}); });
}

class PlanReader {
 public:
  explicit PlanReader(mlir::func::FuncOp planned) : ranges_(codegen::ComputeLiveRanges(planned)) {
    planned.walk<mlir::WalkOrder::PreOrder>([&](Operation* op) {
      if (!mlir::isa<hlo::CopyOp, hlo::CustomCallOp, hlo::FusionOp>(op)) {
        return mlir::WalkResult::advance();
      }
      numbers_.insert({op, std::ssize(turns_)});
      const int64_t before = turns_.empty() ? 0 : turns_.back();
      turns_.push_back(op->getNumResults() == 0 ? before + 1
                                                : ranges_[op->getResult(0)].Turns().first);
      return mlir::WalkResult::skip();
    });
    for (mlir::OpOperand& output : planned.front().getTerminator()->getOpOperands()) {
      for (const Value origin : OriginsOf(output.get())) {
        outputs_[origin] = output.getOperandNumber();
      }
    }
  }

  json::Array Steps() const {
    json::Array steps;
    for (Operation* step : llvm::make_first_range(numbers_)) {
      json::Object object{{"reads", Reads(step)}, {"writes", Writes(step)}};
      AddCost(step, object);
      AddContents(step, object);
      AddControl(step, object);
      steps.push_back(std::move(object));
    }
    return steps;
  }

  json::Array Buffers() const {
    codegen::WeightLayout no_weights;
    codegen::Places places(no_weights);
    json::Array buffers;
    for (const auto& [value, range] : ranges_) {
      if (value.getDefiningOp<hlo::ConstantOp>()) continue;
      const codegen::Place place = places.Of(value);
      const int64_t first = llvm::lower_bound(turns_, range.Turns().first) - turns_.begin();
      const int64_t last = llvm::upper_bound(turns_, range.Turns().last) - turns_.begin() - 1;
      if (place.base != codegen::Place::Base::kWorkspace || first > last) continue;
      json::Object buffer = Tensor(value);
      buffer["offset"] = place.offset;
      buffer["first"] = first;
      buffer["last"] = last;
      buffers.push_back(std::move(buffer));
    }
    return buffers;
  }

 private:
  // With the step that makes it, or the input that it is. A weight has neither.
  json::Object Tensor(Value value) const {
    json::Object tensor{{"type", hlo::FormatType(value.getType())},
                        {"bytes", hlo::ByteSize(value.getType())}};
    if (const auto* step = numbers_.find(value.getDefiningOp()); step != numbers_.end()) {
      tensor["step"] = step->second;
    } else if (auto argument = mlir::dyn_cast<mlir::BlockArgument>(value);
               argument && mlir::isa<mlir::func::FuncOp>(argument.getOwner()->getParentOp())) {
      tensor["input"] = argument.getArgNumber();
    }
    return tensor;
  }

  json::Array Reads(Operation* step) const {
    llvm::SetVector<Value> origins;
    for (const Value operand : step->getOperands()) origins.insert_range(OriginsOf(operand));
    json::Array reads;
    for (const Value origin : origins) reads.push_back(Tensor(origin));
    return reads;
  }

  json::Array Writes(Operation* step) const {
    json::Array writes;
    for (const Value result : step->getResults()) {
      json::Object tensor = Tensor(result);
      if (outputs_.contains(result)) tensor["output"] = outputs_.at(result);
      writes.push_back(std::move(tensor));
    }
    return writes;
  }

  llvm::MapVector<Value, codegen::LiveRange> ranges_;
  llvm::MapVector<Operation*, int64_t> numbers_;  // Of the steps.
  std::vector<int64_t> turns_;                    // By step.
  llvm::DenseMap<Value, unsigned> outputs_;
};

}  // namespace

json::Object DescribePlan(mlir::func::FuncOp planned) {
  const PlanReader reader(planned);
  return json::Object{{"steps", reader.Steps()}, {"buffers", reader.Buffers()}};
}

}  // namespace graphcc::report
