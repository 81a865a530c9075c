// Flattens the call graph. Calls record how the model's source was organised, and would only hide
// ops from simplification and fusion.
//
//   func.func private @relu(%x) { %y = stablehlo.maximum %x, %zero; return %y }
//   %r = call @relu(%a)
//   %e = stablehlo.composite "chlo.erf" %r {decomposition = @erf_polynomial}
// becomes
//   %r = stablehlo.maximum %a, %zero
//   %e = chlo.erf %r
//
// A composite is a call to its decomposition, unless it spells a CHLO op, for which a backend has
// better code. Bodies are copied from the top down, straight into their final place, so the time
// taken is linear in the result. Its size is worked out first, because it can be exponential.

#include "hlo/transforms/inline_calls.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "hlo/ir/ops.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/IR/Verifier.h"

namespace graphcc::hlo {
namespace {

using mlir::LogicalResult;
using mlir::Operation;
using mlir::func::FuncOp;

// The ops that inlining may add to one function. They take about a gigabyte.
constexpr int64_t kMaxAddedOps = 4'000'000;
// This many operands or results take as much memory as one more op.
constexpr int64_t kValuesPerOp = 8;

// Regions and locations are both walked recursively, so neither may nest without bound.
constexpr int64_t kMaxRegionDepth = 256;
constexpr int kMaxCallSites = 32;

bool IsCall(Operation* op) { return mlir::isa<mlir::func::CallOp, CompositeOp>(op); }

FuncOp CalleeOf(Operation* call, const mlir::SymbolTable& symbols) {
  auto composite = mlir::dyn_cast<CompositeOp>(call);
  return symbols.lookup<FuncOp>(composite ? composite.getDecomposition()
                                          : mlir::cast<mlir::func::CallOp>(call).getCallee());
}

// The calls in `root`, or `root` itself. A composite's regions go away with it and do not count.
std::vector<Operation*> CallsIn(Operation* root) {
  std::vector<Operation*> calls;
  root->walk<mlir::WalkOrder::PreOrder>([&](Operation* op) {
    if (!IsCall(op)) return mlir::WalkResult::advance();
    calls.push_back(op);
    return mlir::WalkResult::skip();
  });
  return calls;
}

bool VerifiesQuietly(Operation* op) {
  const mlir::ScopedDiagnosticHandler silence(op->getContext(), [](mlir::Diagnostic&) {});
  return mlir::succeeded(mlir::verify(op));
}

// Replaces `composite` with the CHLO op of its name, if that takes these types and attributes.
void RestoreChloOp(CompositeOp composite) {
  const auto name =
      mlir::RegisteredOperationName::lookup(composite.getName(), composite.getContext());
  if (!name || !mlir::isa<chlo::ChloDialect>(name->getDialect())) return;

  mlir::OperationState state(composite.getLoc(), *name, composite.getInputs(),
                             composite.getResultTypes());
  if (const mlir::DictionaryAttr attributes = composite.getCompositeAttributesAttr()) {
    state.addAttributes(attributes.getValue());
  }
  Operation* op = mlir::OpBuilder(composite).create(state);
  if (!op->getDiscardableAttrs().empty() || !VerifiesQuietly(op)) return op->erase();
  composite->replaceAllUsesWith(op);
  composite->erase();
}

// Checks that functions can be inlined into, by a depth-first search of the call graph.
class CallGraphChecker {
 public:
  explicit CallGraphChecker(const mlir::SymbolTable& symbols) : symbols_(symbols) {}

  LogicalResult Check(FuncOp root) {
    Enter(root);
    while (!stack_.empty()) {
      Frame& frame = stack_.back();
      if (frame.next_call == frame.calls.size()) {
        Leave();
      } else if (failed(Follow(frame.calls[frame.next_call++]))) {
        return mlir::failure();
      }
    }
    return CheckLimits(root);
  }

 private:
  // What a function would be with all its calls inlined.
  struct Extent {
    bool is_known = false;
    int64_t own_ops = 0;
    int64_t added_ops = 0;  // Stops counting just past the limit.
    int64_t region_depth = 0;
  };

  struct Frame {
    FuncOp function;
    std::vector<Operation*> calls;
    size_t next_call = 0;
  };

  void Enter(FuncOp function) {
    extents_[function] = {};
    stack_.push_back({function, CallsIn(function)});
  }

  LogicalResult Follow(Operation* call) {
    FuncOp callee = CalleeOf(call, symbols_);
    if (callee.isExternal()) {
      return mlir::emitError(call->getLoc())
             << "cannot call @" << callee.getName() << ", which is declared but has no body";
    }
    const auto found = extents_.find(callee);
    if (found == extents_.end()) {
      Enter(callee);
    } else if (!found->second.is_known) {
      return ReportRecursion(call, callee);
    }
    return mlir::success();
  }

  void Leave() {
    const FuncOp function = stack_.back().function;
    Extent extent = {.is_known = true};
    function->walk([&](Operation* op) {
      int64_t depth = 0;
      for (Operation* outer = op; outer != function; outer = outer->getParentOp()) ++depth;
      if (IsCall(op)) {
        const Extent callee = extents_.lookup(CalleeOf(op, symbols_));
        extent.added_ops =
            std::min(extent.added_ops + callee.own_ops + callee.added_ops, kMaxAddedOps + 1);
        depth += callee.region_depth - 1;
      }
      extent.own_ops += 1 + (op->getNumOperands() + op->getNumResults()) / kValuesPerOp;
      extent.region_depth = std::max(extent.region_depth, depth);
    });
    extents_[function] = extent;
    stack_.pop_back();
  }

  LogicalResult ReportRecursion(Operation* call, FuncOp callee) {
    mlir::InFlightDiagnostic error = mlir::emitError(call->getLoc());
    error << "@" << callee.getName() << " calls itself";
    FuncOp caller = stack_.back().function;
    if (caller != callee) error << " through @" << caller.getName();
    return error << "; recursion is not supported, so write it as a while loop";
  }

  LogicalResult CheckLimits(FuncOp root) {
    const Extent extent = extents_.lookup(root);
    if (extent.added_ops > kMaxAddedOps) {
      return mlir::emitError(root.getLoc())
             << "inlining the calls in @" << root.getName() << " would add more than "
             << kMaxAddedOps << " ops; write repeated calls as a while loop";
    }
    if (extent.region_depth > kMaxRegionDepth) {
      return mlir::emitError(root.getLoc())
             << "inlining the calls in @" << root.getName() << " would nest regions "
             << extent.region_depth << " deep; the limit is " << kMaxRegionDepth;
    }
    return mlir::success();
  }

  const mlir::SymbolTable& symbols_;
  llvm::DenseMap<Operation*, Extent> extents_;
  std::vector<Frame> stack_;
};

struct PendingCall {
  Operation* op;
  int depth;            // How many calls led here.
  mlir::Location site;  // The outermost kMaxCallSites of them, and this one if there is room.
};

// Replaces `call` with a copy of `body`, and adds the copy's calls to `pending`.
void InlineBody(const PendingCall& call, mlir::Block& body, std::vector<PendingCall>& pending) {
  mlir::OpBuilder builder(call.op);
  mlir::IRMapping mapping;
  mapping.map(body.getArguments(), call.op->getOperands());
  for (Operation& original : body.without_terminator()) {
    Operation* copy = builder.clone(original, mapping);
    copy->walk([&](Operation* op) { op->setLoc(mlir::CallSiteLoc::get(op->getLoc(), call.site)); });
    for (Operation* inner : CallsIn(copy)) {
      const bool has_room = call.depth < kMaxCallSites;
      pending.push_back({inner, call.depth + 1, has_room ? inner->getLoc() : call.site});
    }
  }
  for (auto [result, returned] :
       llvm::zip_equal(call.op->getResults(), body.getTerminator()->getOperands())) {
    result.replaceAllUsesWith(mapping.lookup(returned));
  }
  call.op->erase();
}

void InlineInto(FuncOp function, const mlir::SymbolTable& symbols) {
  std::vector<PendingCall> pending;
  for (Operation* call : CallsIn(function)) pending.push_back({call, 0, call->getLoc()});
  while (!pending.empty()) {
    const PendingCall call = pending.back();
    pending.pop_back();
    InlineBody(call, CalleeOf(call.op, symbols).front(), pending);
  }
}

llvm::SetVector<Operation*> EntryFunctions(mlir::ModuleOp module,
                                           const mlir::SymbolTable& symbols) {
  const auto main = symbols.lookup<FuncOp>("main");
  llvm::SetVector<Operation*> entries;
  for (FuncOp function : module.getOps<FuncOp>()) {
    if (main ? function == main : function.isPublic()) entries.insert(function);
  }
  return entries;
}

void KeepCalledComputations(FuncOp function, const mlir::SymbolTable& symbols,
                            llvm::SetVector<Operation*>& kept) {
  function.walk([&](CustomCallOp call) {
    const mlir::ArrayAttr names = call.getCalledComputationsAttr();
    if (!names) return;
    for (auto name : names.getAsRange<mlir::FlatSymbolRefAttr>()) {
      kept.insert(symbols.lookup(name.getAttr()));
    }
  });
}

}  // namespace

LogicalResult InlineCalls(mlir::ModuleOp module) {
  module.getContext()->loadDialect<chlo::ChloDialect>();
  module.walk(RestoreChloOp);

  const mlir::SymbolTable symbols(module);
  CallGraphChecker checker(symbols);
  llvm::SetVector<Operation*> kept = EntryFunctions(module, symbols);
  for (size_t next = 0; next < kept.size(); ++next) {  // `kept` grows on the way.
    const auto function = mlir::cast<FuncOp>(kept[next]);
    if (failed(checker.Check(function))) return mlir::failure();
    InlineInto(function, symbols);
    KeepCalledComputations(function, symbols, kept);
  }
  for (FuncOp function : llvm::make_early_inc_range(module.getOps<FuncOp>())) {
    if (!kept.contains(function)) function.erase();
  }
  return mlir::success();
}

}  // namespace graphcc::hlo
