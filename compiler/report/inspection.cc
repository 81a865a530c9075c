#include "compiler/report/inspection.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "backends/common/cost.h"
#include "backends/common/loop_steps.h"
#include "compiler/frontends/text.h"
#include "compiler/report/plan.h"
#include "compiler/report/source_names.h"
#include "hlo/analysis/unsupported_ops.h"
#include "hlo/ir/ops.h"

namespace graphcc::report {
namespace {

namespace json = llvm::json;

constexpr size_t kMaxTextBytes = 1500;

// JSON holds only UTF-8.
std::string Text(llvm::StringRef text) { return Printable(text, kMaxTextBytes); }

json::Object DescribePort(const Port& port, llvm::ArrayRef<Port> others) {
  json::Value shape = nullptr;
  if (port.OpenType().hasRank()) {
    json::Array sizes;
    for (const int64_t size : port.type.getShape()) {
      sizes.push_back(mlir::ShapedType::isDynamic(size) ? json::Value(nullptr) : size);
    }
    shape = std::move(sizes);
  }
  json::Object object{
      {"name", Text(port.name)}, {"type", Text(port.Describe())}, {"shape", std::move(shape)}};
  if (port.paired_with) object["paired_with"] = Text(others[*port.paired_with].name);
  return object;
}

json::Array DescribePorts(llvm::ArrayRef<Port> ports, llvm::ArrayRef<Port> others) {
  json::Array array;
  for (const Port& port : ports) array.push_back(DescribePort(port, others));
  return array;
}

Work CountWork(mlir::func::FuncOp main) {
  Work work = {.flops = std::round(codegen::CountFlops(main.getBody()))};
  main.walk([&](hlo::WhileOp loop) { work.open_loops += codegen::LoopSteps(loop) ? 0 : 1; });
  return work;
}

}  // namespace

std::map<std::string, int64_t> CountOps(const Model& model) {
  std::map<std::string, int64_t> counts;
  model.module.get().walk([&](mlir::Operation* op) {
    if (op->hasTrait<mlir::OpTrait::IsTerminator>()) return;
    if (!mlir::isa<mlir::ModuleOp, mlir::func::FuncOp>(op)) {
      ++counts[op->getName().getStringRef().str()];
    }
  });
  return counts;
}

void Inspection::NoteModel(size_t entry, llvm::StringRef name, llvm::StringRef path,
                           const Model& model) {
  const Signature signature = model.GetSignature();
  json::Array state;
  for (const hlo::Literal& value : model.state) state.push_back(hlo::FormatType(value.type()));
  json::Object facts{{"name", Text(name.empty() ? llvm::StringRef(kMainFunction) : name)},
                     {"model", Text(path)},
                     {"inputs", DescribePorts(signature.inputs, signature.outputs)},
                     {"outputs", DescribePorts(signature.outputs, signature.inputs)},
                     {"state", std::move(state)},
                     {"ops", nullptr},
                     {"workspace_bytes", nullptr}};
  if (!model.deferred_body) {
    json::Object ops;
    for (const auto& [op, count] : CountOps(model)) ops[Text(op)] = count;
    facts["ops"] = std::move(ops);
  }
  entries_.resize(std::max(entries_.size(), entry + 1));
  entries_[entry] = {.model = std::move(facts)};
}

void Inspection::NoteDiagnostic(mlir::Diagnostic& diagnostic) {
  if (diagnostic.getSeverity() != mlir::DiagnosticSeverity::Error) return;
  json::Array notes;
  for (mlir::Diagnostic& note : diagnostic.getNotes()) {
    notes.push_back(Text(note.str()));
    if (const mlir::StringAttr name = hlo::UnsupportedOpOf(note)) {
      unsupported_ops_.push_back(
          json::Object{{"name", Text(name)}, {"source", SourceName(note.getLocation())}});
    }
  }
  errors_.push_back(json::Object{{"message", Text(diagnostic.str())},
                                 {"source", SourceName(diagnostic.getLocation())},
                                 {"notes", std::move(notes)}});
}

void Inspection::NoteInterface(const Interface& interface) {
  compiled_ = json::Object{{"compiles", true},
                           {"target", interface.target},
                           {"weight_bytes", interface.weight_bytes},
                           {"workspace_bytes", interface.workspace_bytes},
                           {"state_bytes", interface.state.bytes}};
  for (auto [facts, entry] : llvm::zip_equal(entries_, interface.entries)) {
    facts.model["workspace_bytes"] = entry.workspace_bytes;
  }
}

void Inspection::Watch(Observers& observers, bool describes_plans) {
  observers.optimized = [this](size_t entry, mlir::func::FuncOp main) {
    if (!entries_[entry].work) entries_[entry].work = CountWork(main);
  };
  if (!describes_plans) return;
  observers.planned = [this](size_t entry, mlir::func::FuncOp main) {
    if (!entries_[entry].plan) entries_[entry].plan = DescribePlan(main);
  };
}

json::Object Inspection::ToJson(bool with_plans) const {
  json::Array entries;
  for (const EntryFacts& facts : entries_) {
    json::Object entry = facts.model;
    entry["flops"] = facts.work ? json::Value(facts.work->flops) : nullptr;
    entry["loops_of_unknown_length"] = facts.work ? json::Value(facts.work->open_loops) : nullptr;
    if (with_plans && facts.plan) entry["plan"] = json::Object(*facts.plan);
    entries.push_back(std::move(entry));
  }
  json::Object all = compiled_;
  all.try_emplace("compiles", false);
  for (const char* field : {"target", "weight_bytes", "workspace_bytes", "state_bytes"}) {
    all.try_emplace(field, nullptr);
  }
  all["entries"] = std::move(entries);
  all["errors"] = json::Array(errors_);
  all["unsupported_ops"] = json::Array(unsupported_ops_);
  return all;
}

}  // namespace graphcc::report
