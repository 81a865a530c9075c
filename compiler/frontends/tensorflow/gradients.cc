// A gradient that cannot be built becomes an override without a function. That is an error only if
// differentiation gets there, and the user can still supply one.

#include "compiler/frontends/tensorflow/gradients.h"

#include <optional>
#include <utility>

#include "compiler/frontends/tensorflow/differentiable.h"
#include "compiler/frontends/tensorflow/lowering/compounds.h"
#include "hlo/builder/gradient_markers.h"
#include "hlo/literal/constants.h"
#include "hlo/transforms/expand/expr/expr.h"

namespace graphcc::tf {
namespace {

using llvm::createStringError;
using mlir::func::FuncOp;

bool IsDifferentiable(Value value) {
  return hlo::IsTensor(value) && hlo::IsFloat(hlo::ComponentType(ElementTypeOf(value)));
}

// TensorFlow's complex cotangents are the conjugates of graphcc's.
Value InOtherConvention(hlo::HloBuilder& b, Value cotangent) {
  return hlo::Conj(hlo::Expr(b, cotangent)).value();
}

// A function from the cotangents of a node's outputs, and then from `captures`, to the cotangents
// of those inputs that `gives` says.
struct Backward {
  const Function& function;
  Values captures;
  std::vector<bool> gives;
};

class Marker {
 public:
  Marker(GradientHost& host, const Site& site, Values outputs)
      : host_(host), site_(site), b_(site.b), results_(std::move(outputs)) {
    for (const Value input : site.inputs) {
      for (const Value leaf : LeavesOf(input)) {
        if (hlo::IsTensor(Content(leaf))) inputs_.push_back(Content(leaf));
      }
    }
    for (const Value result : results_) {
      if (result) llvm::copy_if(LeavesOf(result), std::back_inserter(outputs_), hlo::IsTensor);
    }
  }

  bool MayHaveGradient() const {
    const auto varies = [&](Value x) {
      return IsDifferentiable(x) && !x.getDefiningOp<hlo::ConstantOp>() && !site_.Find(x);
    };
    return llvm::any_of(outputs_, IsDifferentiable) && llvm::any_of(inputs_, varies);
  }

  Values Stop() {
    return Replace(llvm::map_to_vector(
        outputs_, [&](Value x) { return hlo::StopGradient(b_, b_.getLoc(), x); }));
  }

  Values Override(llvm::StringRef name, FuncOp function = nullptr) {
    if (!function) captures_.clear();
    return Replace(
        hlo::OverrideGradient(b_, b_.getLoc(), {name, function, inputs_, outputs_, captures_}));
  }

  Values Override(llvm::StringRef name, llvm::Expected<Backward> backward) {
    llvm::Expected<FuncOp> function = backward ? Build(*backward) : backward.takeError();
    if (function) return Override(name, *function);
    host_.Warn(site_.description + " cannot use its gradient '" + name.str() +
               "': " + toString(function.takeError()));
    return Override(name);
  }

 private:
  // A variable's value at this point. Any other value stays as it is.
  Value Content(Value value) const {
    const Value* cell = site_.importer.CellOf(value);
    return cell == nullptr ? value : *cell;
  }

  // Integers stay unmarked, since shapes depend on them.
  Values Replace(mlir::ValueRange marked) {
    auto next = marked.begin();
    for (Value& result : results_) {
      if (!result) continue;
      Values leaves = LeavesOf(result);
      for (Value& leaf : llvm::make_filter_range(leaves, hlo::IsTensor)) {
        if (const Value stand_in = *next++; IsDifferentiable(leaf)) leaf = stand_in;
      }
      result = FromLeaves(b_, result.getType(), leaves);
    }
    return results_;
  }

  llvm::Expected<FuncOp> Build(const Backward& backward) {
    if (backward.gives.size() != inputs_.size() ||
        llvm::count(backward.gives, true) != std::ssize(backward.function.results) ||
        backward.function.arguments.size() != outputs_.size() + backward.captures.size()) {
      return createStringError("it does not take and give one dense tensor for each of the node's");
    }
    auto module = b_.getInsertionBlock()->getParentOp()->getParentOfType<mlir::ModuleOp>();
    hlo::HloBuilder b(b_.getLoc(), mlir::OpBuilder::atBlockEnd(module.getBody()));
    auto function =
        b.create<FuncOp>("gradient" + std::to_string(module.getBody()->getOperations().size()),
                         b.getFunctionType({}, {}));
    function.setPrivate();
    b.setInsertionPointToEnd(function.addEntryBlock());
    if (llvm::Error error = BuildBody(backward, b)) {
      function.erase();
      return error;
    }
    function.setType(b.getFunctionType(function.front().getArgumentTypes(),
                                       mlir::ValueRange(inputs_).getTypes()));
    return function;
  }

  llvm::Error BuildBody(const Backward& backward, hlo::HloBuilder& b) {
    const auto add_argument = [&](Value like) -> Value {
      return b.getBlock()->addArgument(like.getType(), b.getLoc());
    };
    llvm::for_each(inputs_, add_argument);
    Values arguments = llvm::map_to_vector(
        outputs_, [&](Value output) { return InOtherConvention(b, add_argument(output)); });
    std::vector<bool> are_variables(arguments.size());
    for (const Value capture : backward.captures) {
      const Value content = Content(capture);
      if (!hlo::IsTensor(content))
        return createStringError("it captures a value that is no tensor");
      const std::optional<hlo::Literal> known = site_.Find(content);  // It may be a shape.
      arguments.push_back(known ? hlo::CreateConstant(b, b.getLoc(), *known)
                                : add_argument(content));
      are_variables.push_back(content != capture);
      if (!known) captures_.push_back(content);
    }
    std::string reason;
    const mlir::ScopedDiagnosticHandler quiet(b.getContext(), [&](mlir::Diagnostic& error) {
      if (reason.empty()) reason = error.str();
    });
    const Lowered results = host_.LowerApart(backward.function, b, arguments, are_variables);
    if (failed(results)) return createStringError(reason);
    return Return(*results, backward.gives, b);
  }

  llvm::Error Return(const Values& results, const std::vector<bool>& gives,
                     hlo::HloBuilder& b) const {
    Values cotangents;
    const Value* next = results.begin();
    for (auto [i, input] : llvm::enumerate(inputs_)) {
      const Value given = gives[i] ? *next++ : nullptr;
      cotangents.push_back(given && IsDifferentiable(input) ? given : b.ZerosLike(input));
      if (cotangents.back().getType() != input.getType()) {
        return createStringError("it gives " + DescribeType(given.getType()) + " for an input of " +
                                 DescribeType(input.getType()));
      }
      cotangents.back() = InOtherConvention(b, cotangents.back());
    }
    b.create<mlir::func::ReturnOp>(cotangents);
    return llvm::Error::success();
  }

  GradientHost& host_;
  const Site& site_;
  hlo::HloBuilder& b_;
  Values results_;
  // The tensors that the marker takes.
  Values inputs_;
  Values outputs_;
  Values captures_;
};

llvm::Expected<Backward> Resolve(const SavedGradient& saved, const Program& program,
                                 const GradientHost& host, const Node& node) {
  if (!saved.defect.empty()) return createStringError(saved.defect);
  Backward backward = {.function = program.functions.at(saved.function), .gives = saved.gives};
  if (saved.gives.empty()) {  // The node's first input is an output, which gets none.
    for (size_t i = 0; i < node.inputs.size(); ++i) backward.gives.push_back(i > 0);
  }
  for (const Capture& capture : saved.captures) {
    backward.captures.push_back(host.FindCapture(capture));
    if (backward.captures.back()) continue;
    return createStringError("it captures '" + capture.tensor.ToString() +
                             "', which is not computed before the node");
  }
  return backward;
}

}  // namespace

Values MarkGradient(const Program& program, GradientHost& host, const Node& node, const Site& site,
                    Values outputs) {
  const std::optional<Function> estimator = StraightThroughEstimator(node);
  const bool is_barrier = node.op == "StopGradient" || node.op == "PreventGradient";
  if (node.gradient.empty() && !is_barrier && !estimator) {
    return WithTensorFlowSlopes(site, std::move(outputs));
  }
  Marker marker(host, site, outputs);
  if (!marker.MayHaveGradient()) return outputs;
  if (const auto saved = program.gradients.find(node.gradient); saved != program.gradients.end()) {
    return marker.Override(node.gradient, Resolve(saved->second, program, host, node));
  }
  if (!node.gradient.empty()) return marker.Override(node.gradient);
  if (!estimator) return node.op == "StopGradient" ? marker.Stop() : marker.Override(node.op);
  std::vector<bool> gives(estimator->results.size(), true);
  gives.resize(site.inputs.size());
  return marker.Override(node.op, Backward{*estimator, site.inputs, gives});
}

}  // namespace graphcc::tf
