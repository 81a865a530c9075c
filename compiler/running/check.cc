// A fused kernel stores none of the values inside it, and asking for them all would compile another
// program. So the ops that lead to a wrong output are cut short instead: a *probe* is the first n
// of them, and returns only what the rest would need. Bisection finds an n whose probe differs
// from the interpreter, while that of n - 1 agrees. A last probe runs that op alone on the
// interpreter's operands, to tell its own error from one that it inherits.

#include "compiler/running/check.h"

#include <utility>

#include "compiler/custom_ops/bind_calls.h"
#include "compiler/diagnostics.h"
#include "compiler/pipeline.h"
#include "compiler/running/comparison.h"
#include "hlo/ir/ops.h"
#include "hlo/literal/constants.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FormatVariadic.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace graphcc {
namespace {

using mlir::Operation;
using mlir::Value;
using Values = llvm::SmallVector<Value>;

using Runner = mlir::FailureOr<Arrays> (*)(Model, const Arrays& inputs, const CheckOptions&);

mlir::FailureOr<Arrays> Compiled(Model model, const Arrays& inputs, const CheckOptions& options) {
  return RunCompiled(std::move(model), inputs, options.run);
}

// The interpreter's arrays are in host memory, which a GPU's kernels cannot be given.
mlir::FailureOr<Arrays> Interpreted(Model model, const Arrays& inputs,
                                    const CheckOptions& options) {
  if (options.run.compile.backend == Backend::kCuda &&
      failed(custom_ops::BindCalls(*model.module, *options.ops, "cpu"))) {
    return EmitError(*model.module->getContext()) << "--check compares the cuda kernel of a custom "
                                                     "op with its cpu kernel, so it needs both";
  }
  return Interpret(std::move(model), inputs, options.run);
}

// Those that `value` depends on, in order. An op with an effect may matter to any that follows.
std::vector<Operation*> OpsLeadingTo(Value value) {
  std::vector<Operation*> ops;
  llvm::DenseSet<Operation*> needed = {value.getDefiningOp()};
  for (Operation* op = value.getDefiningOp(); op != nullptr; op = op->getPrevNode()) {
    if (!needed.contains(op) && mlir::isMemoryEffectFree(op)) continue;
    ops.push_back(op);
    for (const Value input : hlo::ValuesReadBy(op)) needed.insert(input.getDefiningOp());
  }
  std::ranges::reverse(ops);
  return ops;
}

std::string Describe(const Difference& difference, const hlo::Literal& actual,
                     const hlo::Literal& expected) {
  return llvm::formatv(
      "{0} of {1} elements; at {2} compiled code gives {3}, the interpreter {4}", difference.count,
      expected.num_elements(), FormatPosition(expected, difference.worst),
      FormatElement(actual, difference.worst), FormatElement(expected, difference.worst));
}

// Finds the op at which one output starts to differ.
class Search {
 public:
  Search(Model core, size_t output, const CheckOptions& options, double tolerance)
      : core_(std::move(core)),
        output_(core_.MainFunction().front().getTerminator()->getOperand(output)),
        ops_(OpsLeadingTo(output_)),
        options_(options),
        tolerance_(tolerance) {}

  // `outcome` says what is wrong with the output. If a probe cannot run, its error comes first.
  void Report(const Arrays& arguments, llvm::StringRef outcome) {
    mlir::FailureOr<std::optional<Finding>> found = mlir::failure();
    if (succeeded(NoteExpected(arguments))) found = Bisect();
    if (succeeded(found) && *found) return Blame(**found, outcome);
    mlir::InFlightDiagnostic error = EmitError(*output_.getContext()) << outcome;
    if (failed(found)) return;
    error.attachNote() << "no op can be named: compiled without the rest of the model, the ops "
                          "that lead to this output agree with the interpreter";
  }

 private:
  struct Finding {
    mlir::OpResult value;
    std::string details;
  };
  using Verdict = mlir::FailureOr<std::optional<Finding>>;

  // Running any model frees the blobs of `core_`, so its constants are all read beforehand.
  mlir::LogicalResult NoteExpected(const Arrays& arguments) {
    for (auto [value, array] : llvm::zip_equal(core_.MainFunction().getArguments(), arguments)) {
      expected_[value] = array;
    }
    Values all;
    for (Operation* op : ops_) {
      op->walk([&](hlo::ConstantOp constant) {
        if (mlir::isa<mlir::DenseResourceElementsAttr>(constant.getValue())) {
          blobs_[constant] = hlo::ReadConstant(constant);
        }
      });
      if (mlir::isa<hlo::ConstantOp>(op)) continue;
      llvm::append_range(all, llvm::make_filter_range(op->getResults(), hlo::IsTensor));
    }
    const mlir::FailureOr<Arrays> arrays = Run(Interpreted, ops_, all);
    if (failed(arrays)) return mlir::failure();
    for (auto [value, array] : llvm::zip_equal(all, *arrays)) expected_[value] = array;
    return mlir::success();
  }

  Verdict Bisect() {
    size_t agrees = 0;
    size_t differs = ops_.size();
    Verdict finding = ProbeFirst(differs);
    while (succeeded(finding) && *finding && agrees + 1 < differs) {
      const size_t middle = (agrees + differs) / 2;
      Verdict verdict = ProbeFirst(middle);
      if (succeeded(verdict) && !*verdict) {
        agrees = middle;
      } else {
        differs = middle;
        finding = std::move(verdict);
      }
    }
    return finding;
  }

  Verdict ProbeFirst(size_t count) {
    llvm::DenseSet<Value> needed = {output_};
    for (Operation* op : llvm::drop_begin(ops_, count)) needed.insert_range(hlo::ValuesReadBy(op));
    const auto first = llvm::ArrayRef(ops_).take_front(count);
    Values results;
    for (Operation* op : first) {
      for (const Value result : op->getResults()) {
        if (needed.contains(result) && expected_.contains(result)) results.push_back(result);
      }
    }
    return Probe(first, results);
  }

  Verdict Probe(llvm::ArrayRef<Operation*> ops, const Values& results) {
    if (results.empty()) return std::optional<Finding>();
    const mlir::FailureOr<Arrays> arrays = Run(Compiled, ops, results);
    if (failed(arrays)) return mlir::failure();
    for (auto [value, actual] : llvm::zip_equal(results, *arrays)) {
      const hlo::Literal& expected = expected_.at(value);
      const Difference difference = Compare(actual, expected, tolerance_);
      if (difference.count == 0) continue;
      return std::optional(
          Finding{mlir::cast<mlir::OpResult>(value), Describe(difference, actual, expected)});
    }
    return std::optional<Finding>();
  }

  // Runs `ops` as a model. Whatever else they use has the interpreter's value.
  mlir::FailureOr<Arrays> Run(Runner runner, llvm::ArrayRef<Operation*> ops,
                              const Values& results) {
    const mlir::Location location = core_.module->getLoc();
    Model probe = {.module = mlir::ModuleOp::create(location)};
    auto b = mlir::OpBuilder::atBlockEnd(probe.module->getBody());
    auto main = b.create<mlir::func::FuncOp>(location, kMainFunction, b.getFunctionType({}, {}));
    mlir::Block& body = *main.addEntryBlock();
    b.setInsertionPointToEnd(&body);
    mlir::IRMapping copies;
    Arrays inputs;
    for (Operation* op : ops) {
      for (const Value input : hlo::ValuesReadBy(op)) {
        if (copies.contains(input)) continue;
        if (expected_.contains(input)) {
          copies.map(input, body.addArgument(input.getType(), location));
          inputs.push_back(expected_.at(input));
        } else {
          b.clone(*input.getDefiningOp(), copies);  // A constant.
        }
      }
      b.clone(*op, copies);
    }
    const auto returned = llvm::map_to_vector(results, [&](Value v) { return copies.lookup(v); });
    b.create<mlir::func::ReturnOp>(location, returned);
    main.setType(b.getFunctionType(body.getArgumentTypes(), mlir::ValueRange(returned).getTypes()));
    NamePorts(main);
    RestoreBlobs(copies);
    return runner(std::move(probe), inputs, options_);
  }

  static void NamePorts(mlir::func::FuncOp main) {
    mlir::Builder b(main);
    const unsigned inputs = main.getNumArguments();
    const auto names =
        llvm::map_to_vector(llvm::seq(inputs + main.getNumResults()), [&](unsigned i) {
          return b.getDictionaryAttr(
              b.getNamedAttr(kNameAttribute, b.getStringAttr("value" + llvm::Twine(i))));
        });
    main.setAllArgAttrs(llvm::ArrayRef(names).take_front(inputs));
    main.setAllResultAttrs(llvm::ArrayRef(names).drop_front(inputs));
  }

  void RestoreBlobs(const mlir::IRMapping& copies) const {
    for (const auto& [original, blob] : blobs_) {
      Value copy = copies.lookupOrNull(original);
      if (!copy) continue;
      mlir::OpBuilder b(copy.getDefiningOp());
      copy.replaceAllUsesWith(hlo::CreateConstant(b, copy.getLoc(), blob));
      copy.getDefiningOp()->erase();
    }
  }

  void Blame(const Finding& finding, llvm::StringRef outcome) {
    Operation* op = finding.value.getOwner();
    Verdict alone = mlir::failure();
    if (llvm::all_of(hlo::ValuesReadBy(op), hlo::IsTensor)) alone = Probe(op, {finding.value});
    mlir::InFlightDiagnostic error = mlir::emitError(op->getLoc());
    error << "'" << op->getName() << "' is the first op that differs from the interpreter";
    error.attachNote() << "its result " << finding.value.getResultNumber() << ", "
                       << hlo::FormatType(finding.value.getType()) << ", differs in "
                       << finding.details;
    if (succeeded(alone)) {
      error.attachNote() << (*alone
                                 ? "it also differs alone, given the interpreter's operands"
                                 : "it agrees alone, given the interpreter's operands: it "
                                   "magnifies earlier rounding, or is rewritten with earlier ops");
    }
    error.attachNote() << outcome;
  }

  Model core_;
  Value output_;
  std::vector<Operation*> ops_;
  const CheckOptions& options_;
  double tolerance_;
  llvm::DenseMap<Value, hlo::Literal> expected_;  // Of every tensor but the constants.
  llvm::MapVector<Value, hlo::Literal> blobs_;
};

}  // namespace

Checker::Checker(const Model& model, CheckOptions options)
    : module_(*model.module),
      signature_(model.GetSignature()),
      state_(model.state),
      options_(std::move(options)) {
  Observers& observers = options_.run.compile.observers;
  observers = {.starting = observers.starting};  // Probes are not dumped.
}

mlir::FailureOr<Agreement> Checker::Check(const Arrays& inputs, const Arrays& outputs) const {
  // No caller can see a model's state, so here it is more inputs and outputs, updated in place.
  Arrays arguments = inputs;
  llvm::append_range(arguments, state_);
  const auto expected = Interpreted({.module = module_.Restore()}, arguments, options_);
  if (failed(expected)) return mlir::failure();
  Arrays results = outputs;
  if (!state_.empty()) {
    const auto all = Compiled({.module = module_.Restore()}, arguments, options_);
    if (failed(all)) return mlir::failure();
    llvm::append_range(results, llvm::drop_begin(*all, outputs.size()));
  }

  Model core = {.module = module_.Restore()};
  if (failed(ExpandToCore(*core.module, {}))) return mlir::failure();
  const CompileOptions& compile = options_.run.compile;
  const bool uses_tf32 = compile.allow_tf32 && compile.backend == Backend::kCuda;
  Agreement agreement = {
      .tolerance = options_.tolerance.value_or(DefaultTolerance(*core.module, uses_tf32))};
  for (auto [i, actual, wanted] : llvm::enumerate(results, *expected)) {
    const Difference difference = Compare(actual, wanted, agreement.tolerance);
    agreement.largest_error = std::max(agreement.largest_error, difference.error);
    if (difference.count == 0) continue;
    const std::string subject =
        i < outputs.size() ? "the output '" + signature_.outputs[i].name + "'"
                           : "the new value of state " + std::to_string(i - outputs.size());
    const std::string outcome =
        llvm::formatv("with a tolerance of {0:e1}, {1} differs in {2}", agreement.tolerance,
                      subject, Describe(difference, actual, wanted));
    Search(std::move(core), i, options_, agreement.tolerance).Report(arguments, outcome);
    return mlir::failure();
  }
  return agreement;
}

}  // namespace graphcc
