#include "compiler/frontends/tensorflow/survey.h"

#include <map>
#include <utility>

#include "compiler/frontends/lowering/expansion_budget.h"
#include "compiler/frontends/tensorflow/captures.h"
#include "compiler/frontends/tensorflow/custom_nodes.h"
#include "compiler/frontends/tensorflow/frames.h"
#include "compiler/frontends/tensorflow/lowering/table.h"
#include "compiler/frontends/tensorflow/order.h"
#include "hlo/analysis/unsupported_ops.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace graphcc::tf {
namespace {

using Accesses = std::vector<Access>;
using llvm::createStringError;

constexpr size_t kMaxNamedNodes = 5;

// Variables with one shared name are one. That which has a value stands for the others.
void JoinSharedVariables(Function& function) {
  constexpr llvm::StringLiteral kAnonymous = "cd2c89b7-88b7-44c8-ad83-06c2a9158347";
  llvm::StringSet<> arguments;
  for (const TensorName& argument : function.arguments) arguments.insert(argument.node);
  std::map<std::pair<std::string, std::string>, std::string> chosen;
  llvm::StringMap<const std::string*> joined;
  for (const Node& node : function.nodes) {
    const std::string* name = node.Find<std::string>("shared_name");
    if (!node.IsVariable() || name == nullptr || name->empty() || *name == kAnonymous) continue;
    const std::string* container = node.Find<std::string>("container");
    std::string& choice = chosen[{container == nullptr ? "" : *container, *name}];
    if (choice.empty() || (!arguments.contains(choice) && arguments.contains(node.name))) {
      choice = node.name;
    }
    joined[node.name] = &choice;
  }
  for (Node& node : function.nodes) {
    for (TensorName& input : node.inputs) {
      if (const std::string* choice = joined.lookup(input.node)) input.node = *choice;
    }
  }
}

class Surveyor {
 public:
  explicit Surveyor(Program& program) : program_(program) {}

  llvm::Expected<Accesses> Visit(Function& function, int depth) {
    if (depth > lowering::kMaxCallDepth)
      return createStringError("functions are nested too deeply");
    Normalize(function);
    JoinSharedVariables(function);
    if (llvm::Error error = PruneAndSort(function)) return error;
    if (llvm::Error error = FoldFrames(function, program_)) return error;
    for (const Node& node : function.nodes) {
      if (program_.gradients.contains(node.gradient)) gradient_nodes_.push_back(&node);
      if (table_.Find(node.op) == nullptr) {
        if (!IsCustom(node.op)) unsupported_[node.op].push_back("'" + node.name + "'");
        continue;
      }
      for (const std::string& name : node.functions) {
        if (llvm::Error error = VisitCallee(node, name, depth)) return error;
      }
    }
    return FindAccesses(function);
  }

  // An unsupported op in one of these matters only if a gradient gets there.
  llvm::Error VisitSavedGradients() {
    for (const Node* node : std::exchange(gradient_nodes_, {})) {
      const SavedGradient& gradient = program_.gradients.at(node->gradient);
      if (!gradient.defect.empty()) continue;
      if (llvm::Error error = VisitCallee(*node, gradient.function, 0)) return error;
    }
    return llvm::Error::success();
  }

  mlir::LogicalResult ReportUnsupported(mlir::Location file) const {
    if (unsupported_.empty()) return mlir::success();
    mlir::InFlightDiagnostic error = mlir::emitError(file);
    error << "the model has " << unsupported_.size()
          << (unsupported_.size() == 1 ? " op that is" : " ops that are") << " not supported";
    for (const auto& [op, nodes] : unsupported_) {
      mlir::Diagnostic& note = error.attachNote();
      note << op << ": " << llvm::join(llvm::ArrayRef(nodes).take_front(kMaxNamedNodes), ", ");
      if (nodes.size() > kMaxNamedNodes)
        note << " and " << nodes.size() - kMaxNamedNodes << " more";
      hlo::NameUnsupportedOp(note, op);
    }
    error.attachNote() << "an op of your own needs its definition: add --ops FILE";
    return error;
  }

 private:
  bool IsCustom(llvm::StringRef op) const { return IsCustomOp(program_.extensions, op); }

  llvm::Error VisitCallee(const Node& caller, const std::string& name, int depth) {
    if (callees_.contains(name)) return llvm::Error::success();
    const auto found = program_.functions.find(name);
    if (found == program_.functions.end()) {
      return createStringError(caller.Describe() + " calls '" + name + "', which is not defined");
    }
    if (!started_.insert(name).second) {
      return createStringError("the function '" + name + "' calls itself");
    }
    llvm::Expected<Accesses> accesses = Visit(found->second, depth + 1);
    if (!accesses) return accesses.takeError();
    callees_[name] = std::move(*accesses);
    return llvm::Error::success();
  }

  // Numbers outputs without ports, drops the inputs that are never read, and spells every call as a
  // PartitionedCall.
  void Normalize(Function& function) const {
    llvm::StringMap<llvm::StringRef> ops;
    for (const Node& node : function.nodes) ops[node.name] = node.op;
    const auto number = [&](TensorName& tensor) {
      if (!tensor.port.empty()) tensor.index += PortStart(ops.lookup(tensor.node), tensor.port);
      tensor.port.clear();
    };
    llvm::for_each(function.results, number);
    for (Node& node : function.nodes) llvm::for_each(node.inputs, number);
    for (Node& node : function.nodes) {
      if (const Lowering* row = table_.Find(node.op)) {
        node.inputs.resize(row->CountReadInputs(node.inputs.size()));
      } else if (program_.functions.contains(node.op) && !IsCustom(node.op)) {
        node.functions = {node.op};
        node.attributes["f"] = std::exchange(node.op, "PartitionedCall");
      }
    }
  }

  // An unknown name gives a port beyond the last, and so an error when the output is read.
  int64_t PortStart(llvm::StringRef op, llvm::StringRef port) const {
    llvm::SmallVector<llvm::StringRef> ports;
    if (const Lowering* row = table_.Find(op)) {
      row->outputs.split(ports, ' ', -1, /*KeepEmpty=*/false);
    } else if (IsCustom(op)) {
      ports = CustomPorts(program_.extensions, op);
    } else if (const auto callee = program_.functions.find(op);
               callee != program_.functions.end()) {
      llvm::append_range(ports, callee->second.result_names);
    }
    return llvm::find(ports, port) - ports.begin();
  }

  // Follows each written handle back to where it may have come from.
  Accesses FindAccesses(const Function& function) const {
    llvm::StringSet<> read;
    llvm::StringSet<> written;
    llvm::StringSet<> nodes_with_written_output;
    for (const TensorName& result : function.results) read.insert(result.ToString());
    for (const Node& node : llvm::reverse(function.nodes)) {
      const Lowering* row = table_.Find(node.op);
      const std::string kinds = row ? row->KindsFor(node.inputs.size()).value_or("")
                                    : std::string(node.inputs.size(), 'a');
      for (const TensorName& capture : node.captures) read.insert(capture.ToString());
      const bool is_one_to_one = node.op == "IdentityN" || node.op.ends_with("While");
      for (auto [i, input, kind] : llvm::enumerate(
               llvm::ArrayRef(node.inputs).take_front(kinds.size()), llvm::StringRef(kinds))) {
        read.insert(input.ToString());
        const bool is_handed_on =
            is_one_to_one
                ? written.contains(TensorName{node.name, static_cast<int64_t>(i)}.ToString())
                : nodes_with_written_output.contains(node.name);
        if (kind == 'w' || (kind == '?' && (is_handed_on || CalleeWrites(node, i)))) {
          written.insert(input.ToString());
          nodes_with_written_output.insert(input.node);
        }
      }
    }
    Accesses accesses;
    for (const TensorName& argument : function.arguments) {
      const Access unless_written =
          read.contains(argument.ToString()) ? Access::kRead : Access::kNone;
      accesses.push_back(written.contains(argument.ToString()) ? Access::kWrite : unless_written);
    }
    return accesses;
  }

  // A callee gets the last of the node's inputs.
  bool CalleeWrites(const Node& node, size_t input) const {
    const size_t from_end = node.inputs.size() - input;
    return llvm::any_of(node.functions, [&](const std::string& name) {
      const Accesses& accesses = callees_.at(name);
      return from_end <= accesses.size() && accesses[accesses.size() - from_end] == Access::kWrite;
    });
  }

  Program& program_;
  const Table table_;
  llvm::StringSet<> started_;
  llvm::StringMap<Accesses> callees_;
  std::map<std::string, Strings> unsupported_;
  std::vector<const Node*> gradient_nodes_;
};

}  // namespace

mlir::FailureOr<std::vector<Access>> Survey(Program& program, mlir::Location file) {
  if (!program.extensions.marks_gradients) program.gradients.clear();
  ConnectCaptures(program);
  Surveyor surveyor(program);
  llvm::Expected<Accesses> accesses = surveyor.Visit(program.main, 0);
  if (!accesses) return mlir::emitError(file, toString(accesses.takeError()));
  if (failed(surveyor.ReportUnsupported(file))) return mlir::failure();
  if (llvm::Error error = surveyor.VisitSavedGradients()) {
    return mlir::emitError(file, toString(std::move(error)));
  }
  return *accesses;
}

}  // namespace graphcc::tf
