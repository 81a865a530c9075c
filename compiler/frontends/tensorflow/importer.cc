// Lowers nodes one by one, into a single function. Functions are inlined as they are met, since
// what they become depends on the shapes of each call.
//
// A node that fails is reported, and those that depend on it are skipped. The rest still get their
// turn, so that one run tells the user as much as it can.

#include "compiler/frontends/tensorflow/importer.h"

#include <optional>
#include <set>
#include <utility>

#include "compiler/frontends/lowering/expansion_budget.h"
#include "compiler/frontends/tensorflow/custom_nodes.h"
#include "compiler/frontends/tensorflow/dataflow.h"
#include "compiler/frontends/tensorflow/gradients.h"
#include "compiler/frontends/tensorflow/guard.h"
#include "compiler/frontends/tensorflow/lowering/compounds.h"
#include "compiler/frontends/tensorflow/lowering/control/effects.h"
#include "compiler/frontends/tensorflow/lowering/table.h"
#include "compiler/frontends/tensorflow/scope.h"
#include "llvm/Support/SaveAndRestore.h"

namespace graphcc::tf {
namespace {

constexpr int64_t kMaxNestedNodes = 2'000'000;
constexpr int kMaxErrors = 20;

class ProgramImporter : public Importer, public GradientHost {
 public:
  ProgramImporter(const Program& program, mlir::Location file, mlir::OpBuilder& builder,
                  lowering::Evaluator& evaluator)
      : program_(program), file_(file), b_(file, builder), evaluator_(evaluator) {
    b_.setListener(&budget_);
  }

  Lowered Run(mlir::ValueRange feeds, mlir::ValueRange variables) {
    Values arguments = feeds;
    for (const Value variable : variables) {
      const std::string& node = program_.main.arguments[arguments.size()].node;
      arguments.push_back(NewHandle(b_, variable ? variable : Blank(b_),
                                    /*is_reference=*/program_.references.contains(node)));
    }
    Lowered outputs = Lower(program_.main, arguments);
    if (failed(outputs)) return outputs;
    for (auto [name, output] : llvm::zip_equal(program_.main.results, *outputs)) {
      output = Dereference(output);
      if (mlir::isa<mlir::RankedTensorType>(output.getType())) continue;
      return b_.emitError("the output '" + name.ToString() + "' is " +
                          DescribeType(output.getType()) + ", and not a tensor of numbers");
    }
    for (auto [variable, cell] : llvm::zip_first(variables, cells)) {
      outputs->push_back(variable ? cell : nullptr);
    }
    return outputs;
  }

  Lowered Call(const Site& site, llvm::StringRef name, mlir::ValueRange arguments) override {
    const auto found = program_.functions.find(name);
    if (found == program_.functions.end() || !llvm::is_contained(site.functions, name)) {
      return site.Error() << "names no function to call";
    }
    const Function& function = found->second;
    if (function.arguments.size() != arguments.size()) {
      return site.Error() << "gives " << arguments.size() << " arguments to '" << name
                          << "', which takes " << function.arguments.size();
    }
    const llvm::SaveAndRestore is_nested(is_nested_, true);
    if (failed(budget_.Spend(1 + std::ssize(function.nodes), b_.getLoc()))) return mlir::failure();
    return Lower(function, arguments);
  }

  Value IsRunning() override { return guard_.is_always() ? nullptr : guard_.Build(b_); }

  Value FindCapture(const Capture& capture) const override {
    const auto named = program_.functions.find(capture.function);
    if (named == program_.functions.end() && !capture.function.empty()) return nullptr;
    const Function& owner = capture.function.empty() ? program_.main : named->second;
    const Scope* scope = scope_;
    while (scope != nullptr && &scope->function != &owner) scope = scope->caller;
    if (scope == nullptr || !scope->Has(capture.tensor)) return nullptr;
    return scope->Lookup(capture.tensor).value_or(Edge()).value;
  }

  Lowered LowerApart(const Function& function, mlir::OpBuilder& builder, mlir::ValueRange values,
                     const std::vector<bool>& are_variables) override {
    lowering::Evaluator evaluator(/*input_values=*/nullptr);  // Only the main function has inputs.
    ProgramImporter apart(program_, file_, builder, evaluator);
    apart.marks_gradients_ = false;
    Values arguments = values;
    for (auto [i, argument] : llvm::enumerate(arguments)) {
      if (are_variables[i]) argument = apart.NewHandle(apart.b_, argument, /*is_reference=*/false);
    }
    return apart.Lower(function, arguments);
  }

  void Warn(const std::string& message) override { warnings.insert(message); }

  std::set<std::string> warnings;

 private:
  Lowered Lower(const Function& function, mlir::ValueRange arguments);
  FailureOr<Outcome> LowerNode(const Node& node, const Scope& scope);
  mlir::LogicalResult Apply(const Node& node, Site& site, Outcome& outcome);
  Lowered LowerOp(const Node& node, Site& site);

  const Program& program_;
  const Table table_;
  mlir::Location file_;
  hlo::HloBuilder b_;
  lowering::Evaluator& evaluator_;
  Guard guard_;  // Of the node that is being lowered, and of those that called its function.
  const Scope* scope_ = nullptr;
  bool marks_gradients_ = program_.extensions.marks_gradients;
  bool is_nested_ = false;
  lowering::ExpansionBudget budget_{kMaxNestedNodes};
};

Lowered ProgramImporter::Lower(const Function& function, mlir::ValueRange arguments) {
  Scope scope = {function, scope_};
  const llvm::SaveAndRestore<const Scope*> innermost(scope_, &scope);
  for (auto [name, value] : llvm::zip_equal(function.arguments, arguments)) {
    scope.arguments[name.ToString()] = value;
  }
  const mlir::Location location = b_.getLoc();
  int errors = 0;
  for (const Node& node : function.nodes) {
    if (errors > 0 && !scope.IsReady(node)) continue;
    b_.setLoc(mlir::NameLoc::get(b_.getStringAttr(node.name), file_));
    FailureOr<Outcome> outcome = LowerNode(node, scope);
    b_.setLoc(location);
    if (succeeded(outcome)) {
      scope.outcomes[node.name] = std::move(*outcome);
    } else if (++errors == (is_nested_ ? 1 : kMaxErrors)) {
      break;
    }
  }
  if (errors > 0) return mlir::failure();
  Values results;
  for (const TensorName& name : function.results) {
    const std::optional<Edge> edge = scope.Lookup(name);
    if (!edge || edge->guard.is_never()) {
      return b_.emitError("the output '" + name.ToString() + "' " +
                          (edge ? "is in a branch that is never taken" : "does not exist"));
    }
    results.push_back(edge->value);
  }
  return results;
}

FailureOr<Outcome> ProgramImporter::LowerNode(const Node& node, const Scope& scope) {
  Site site{{.evaluator = evaluator_,
             .b = b_,
             .op = node.op,
             .description = node.Describe(),
             .attributes = node.attributes},
            *this,
            node.functions};
  llvm::SmallVector<Guard> guards;
  for (const TensorName& input : node.inputs) {
    const std::optional<Edge> edge = scope.Has(input) ? scope.Lookup(input) : std::nullopt;
    if (!edge) return site.Error() << "reads '" << input.ToString() << "', which is not defined";
    site.inputs.push_back(edge->value);
    guards.push_back(edge->guard);
  }

  const bool is_merge = node.op == "Merge" || node.op == "RefMerge";
  Outcome outcome = {.guard = is_merge ? Guard::Never() : Guard()};
  for (const Guard& guard : guards) {
    outcome.guard = is_merge ? outcome.guard.Or(b_, guard) : outcome.guard.And(guard);
  }
  const bool outlives_controls = is_merge || node.op == "ControlTrigger";
  for (const std::string& input : node.control_inputs) {
    const auto found = scope.outcomes.find(input);
    if (!outlives_controls && found != scope.outcomes.end()) {
      outcome.guard = outcome.guard.And(found->second.guard);
    }
  }
  if (outcome.guard.is_never()) return outcome;
  if (!node.defect.empty()) return site.Error() << node.defect;
  if (is_merge) {
    Lowered merged = Merge(site, guards);
    if (failed(merged)) return mlir::failure();
    outcome.outputs = std::move(*merged);
  } else if (failed(Apply(node, site, outcome))) {
    return mlir::failure();
  }
  if (marks_gradients_) {
    outcome.outputs = MarkGradient(program_, *this, node, site, std::move(outcome.outputs));
  }
  return outcome;
}

Lowered ProgramImporter::LowerOp(const Node& node, Site& site) {
  if (const Lowering* row = table_.Find(node.op)) {
    return failed(row->PrepareInputs(site)) ? Lowered(mlir::failure()) : row->lower(site);
  }
  if (!IsCustomOp(program_.extensions, node.op)) return site.Error() << "is not supported";
  return LowerCustomNode(program_.extensions, node, site);
}

mlir::LogicalResult ProgramImporter::Apply(const Node& node, Site& site, Outcome& outcome) {
  const Values before = outcome.guard.is_always() ? Values() : cells;
  const llvm::SaveAndRestore guard(guard_, guard_.And(outcome.guard));
  Lowered outputs = LowerOp(node, site);
  if (failed(outputs)) return mlir::failure();
  outcome.outputs = std::move(*outputs);

  if (failed(GuardWrites(site, outcome.guard, before))) return mlir::failure();
  if (!site.op.contains("Switch") || table_.Find(node.op) == nullptr) return mlir::success();
  FailureOr<llvm::SmallVector<Guard>> branches = SwitchGuards(site);
  if (failed(branches)) return mlir::failure();
  outcome.branches = std::move(*branches);
  return mlir::success();
}

}  // namespace

// Shapes may depend on what a loop has counted or collected, as in the gradient of a loop. That is
// known at compile time only if the loop is unrolled, so a failure earns a second attempt.
Lowered ImportProgram(const Program& program, mlir::Location file, mlir::OpBuilder& builder,
                      mlir::ValueRange feeds, mlir::ValueRange variables,
                      InputValues input_values) {
  lowering::Evaluator evaluator(input_values);
  std::vector<mlir::Diagnostic> errors;
  for (const bool is_second : {false, true}) {
    ProgramImporter importer(program, file, builder, evaluator);
    importer.prefers_unrolling = is_second;
    const EffectsSince effects(builder);
    Lowered outputs = [&] {
      const mlir::ScopedDiagnosticHandler keep(file.getContext(), [&](mlir::Diagnostic& error) {
        if (!is_second) errors.push_back(std::move(error));
      });
      return importer.Run(feeds, variables);
    }();
    if (succeeded(outputs)) {
      for (const std::string& warning : importer.warnings) mlir::emitWarning(file, warning);
      return outputs;
    }
    if (!importer.has_built_loops) break;
    effects.Forget();
  }
  for (mlir::Diagnostic& error : errors) file.getContext()->getDiagEngine().emit(std::move(error));
  return mlir::failure();
}

}  // namespace graphcc::tf
