// Ops are visited from last to first, so each knows every place at which kernels want its elements.
// It either joins all those kernels, or is stored and starts a kernel of its own. It joins when
// that repeats no work, and then passes the demands on to its operands through its index map.
//
// An op that several kernels want may still join the earliest of them, which then stores it for the
// others as a side result. Every kernel runs where its root stood, so fusions cannot form a cycle.

#include "backends/common/planning/fusion_plan.h"

#include <compare>
#include <set>

#include "backends/common/elementwise/elementwise_emitter.h"
#include "backends/common/planning/matrix_sizes.h"
#include "hlo/analysis/index_maps.h"
#include "hlo/analysis/kernel_calls.h"
#include "hlo/analysis/unsupported_ops.h"
#include "hlo/analysis/widening.h"
#include "hlo/ir/plan_ops.h"
#include "hlo/literal/constants.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc::codegen {
namespace {

using hlo::Coordinates;

// A larger splat that needs a buffer is filled at run time instead of being kept in the object.
constexpr int64_t kMaxStoredSplatElements = 64;

// Runs of this many elements suit the vectors of most targets.
constexpr int64_t kVectorElements = 8;

// How often a kernel asks for the same element.
enum class Frequency : uint8_t {
  kOnce,
  kInTiles,  // Once for each tile of a product that needs it.
  kRepeatedly,
  kInMatrixLoop,  // Where one more instruction would cost as much as the product itself.
};

// Which of a value's elements a kernel asks for, over all its work.
enum class Coverage : uint8_t {
  kUnknown,
  kEachOnce,
  kInRuns,       // Each once, to give one element of the root. Whole vectors stay whole.
  kInRootOrder,  // Each once, to give the root's element at the same offset.
};

struct Demand {
  auto operator<=>(const Demand&) const = default;

  size_t kernel;
  Coordinates at;
  Frequency frequency;
  Coverage coverage;
  // A pad computes its operand under a condition, and so shares none of that work. This numbers the
  // nearest such pad.
  int64_t guard = 0;
};

int64_t CountElements(mlir::Value value) { return hlo::TensorTypeOf(value).getNumElements(); }

bool IsSplatConstant(mlir::Operation* op) {
  auto constant = mlir::dyn_cast<hlo::ConstantOp>(op);
  return constant && hlo::IsSplat(constant);
}

// Storing these would take more memory traffic than computing them again.
bool IsFree(mlir::Operation* op) {
  return IsSplatConstant(op) || mlir::isa<hlo::BroadcastInDimOp, hlo::IotaOp, hlo::UnfoldOp>(op);
}

bool IsScalarIntegerArithmetic(mlir::Operation* op) {
  return hlo::IsElementwise(op) && CountElements(op->getResult(0)) == 1 &&
         !hlo::IsFloat(hlo::ElementTypeOf(op->getOperand(0)));
}

// Whether neighbours in the result are neighbours in the operand, a fixed step apart.
bool KeepsRows(mlir::Operation* op) {
  if (auto transpose = mlir::dyn_cast<hlo::TransposeOp>(op)) {
    const llvm::ArrayRef<int64_t> permutation = transpose.getPermutation();
    return permutation.empty() || permutation.back() == std::ssize(permutation) - 1;
  }
  if (mlir::isa<hlo::ReshapeOp>(op)) {
    hlo::Unknowns unknowns;
    return llvm::all_of(hlo::SourceCoordinates(op, unknowns.Inside(hlo::ShapeOf(op->getResult(0)))),
                        [](const hlo::Index& index) { return index.complexity() == 0; });
  }
  return hlo::IsRearrangement(op);
}

// Whether `op` is a function from index to value.
bool HasElementFunction(mlir::Operation* op) {
  return CanEmitElementwise(op) || hlo::IsRearrangement(op) ||
         mlir::isa<hlo::ConstantOp, hlo::DynamicSliceOp, hlo::GatherOp, hlo::IotaOp, hlo::PadOp>(
             op);
}

bool KeepsOrder(mlir::Operation* op) {
  return hlo::IsElementwise(op) || mlir::isa<hlo::ReshapeOp>(op);
}

bool IsControlFlow(mlir::Operation* op) {
  return mlir::isa<hlo::CaseOp, hlo::WhileOp, hlo::ReturnOp, mlir::func::ReturnOp>(op);
}

// Whether `op` stays as it is, and takes its operands from memory.
bool StaysUnfused(mlir::Operation* op) {
  return mlir::isa<hlo::FusionOp>(op) || hlo::IsKernelCall(op);
}

// Finds the ops that no kernel can compute.
void FindUnsupported(mlir::Block& block, hlo::UnsupportedOps& unsupported) {
  for (mlir::Operation& op : block) {
    if (StaysUnfused(&op)) continue;
    if (IsControlFlow(&op)) {
      for (mlir::Region& region : op.getRegions()) FindUnsupported(region.front(), unsupported);
      continue;
    }
    if (!hlo::IsHero(&op) && !HasElementFunction(&op)) {
      unsupported.Add(&op);
      continue;
    }
    for (mlir::Region& region : op.getRegions()) {
      for (mlir::Operation& inner : region.front().without_terminator()) {
        if (CanEmitElementwise(&inner) || hlo::IsRearrangement(&inner) || IsSplatConstant(&inner))
          continue;
        unsupported.Add(&inner, " inside " + op.getName().getStringRef());
      }
    }
  }
}

Frequency FrequencyOfRead(mlir::OpOperand& operand, mlir::Operation* reader) {
  if (auto dot = mlir::dyn_cast<hlo::PackedDotOp>(reader)) {
    return &operand == &dot.getLhsMutable() ? Frequency::kInMatrixLoop : Frequency::kOnce;
  }
  if (operand.getOwner() != reader) return Frequency::kRepeatedly;  // Captured by a region.
  if (mlir::isa<hlo::ScatterOp>(reader)) return Frequency::kOnce;
  const bool is_spread = mlir::isa<hlo::BroadcastInDimOp, hlo::GatherOp, hlo::UnfoldOp>(reader) ||
                         hlo::RankOf(operand.get()) == 0;
  return is_spread && CountElements(operand.get()) < CountElements(reader->getResult(0))
             ? Frequency::kRepeatedly
             : Frequency::kOnce;
}

bool HasWholeVectors(mlir::Value value) {
  return hlo::RankOf(value) > 0 && hlo::ShapeOf(value).back() % kVectorElements == 0;
}

Coverage CoverageOfRead(mlir::OpOperand& operand, mlir::Operation* reader, const Demand& demand) {
  if (FrequencyOfRead(operand, reader) != Frequency::kOnce) return Coverage::kUnknown;
  if (KeepsOrder(reader)) return demand.coverage;
  if (mlir::isa<hlo::TransposeOp>(reader) && KeepsRows(reader) && HasWholeVectors(operand.get())) {
    return demand.coverage >= Coverage::kInRuns ? Coverage::kInRuns : Coverage::kUnknown;
  }
  auto reduce = mlir::dyn_cast<hlo::ReduceOp>(reader);
  return reduce && operand.getOperandNumber() < reduce.getInputs().size() ? Coverage::kEachOnce
                                                                          : Coverage::kUnknown;
}

class Planner {
 public:
  explicit Planner(const FusionLimits& limits) : limits_(limits) {}

  void PlanBlock(mlir::Block& block) {
    for (mlir::Operation& op : block) {
      for (const mlir::Value destination :
           op.getOperands().take_front(hlo::CountDestinations(&op))) {
        first_updates_.try_emplace(hlo::SkipViews(destination), &op);
      }
      NoteEpilogue(&op);
      if (auto update = mlir::dyn_cast<hlo::DynamicUpdateSliceOp>(op);
          update && IsStencilUpdate(update)) {
        stencil_updates_.insert(update.getUpdate().getDefiningOp());
      }
    }
    for (mlir::Operation& op : llvm::reverse(block)) {
      IsControlFlow(&op) || StaysUnfused(&op) ? PlanControlFlow(&op) : PlanComputation(&op);
    }
  }

  std::vector<FusionGroup> TakeGroups() { return std::move(groups_); }

 private:
  void PlanControlFlow(mlir::Operation* op) {
    if (IsControlFlow(op)) {
      for (mlir::Region& region : llvm::reverse(op->getRegions())) PlanBlock(region.front());
    }
    for (const mlir::Value operand : op->getOperands()) RequireStored(operand, groups_.size());
  }

  // Notes `op` if it is a dot, a reduction or a transform, or may well be computed by the kernel of
  // one.
  void NoteEpilogue(mlir::Operation* op) {
    const auto is_open = [&](mlir::Value operand) { return open_epilogues_.contains(operand); };
    if (KeepsOrder(op) ? llvm::none_of(op->getOperands(), is_open)
                       : !mlir::isa<hlo::DftOp, hlo::PackedDotOp, hlo::ReduceOp>(op)) {
      return;
    }
    epilogues_.insert(op);
    for (const mlir::Value result : op->getResults()) {
      if (llvm::all_of(result.getUsers(), KeepsOrder)) open_epilogues_.insert(result);
    }
  }

  // Whether `op` updates a tensor that is read in several boxes of the update's shape, as a stencil
  // does. Those reads must all come first, and storing the update costs less than storing each.
  bool IsStencilUpdate(hlo::DynamicUpdateSliceOp op) {
    const mlir::Type box = op.getUpdate().getType();
    const auto [slices, is_new] = slice_counts_.try_emplace({op.getOperand(), box});
    if (is_new) {
      slices->second = llvm::count_if(op.getOperand().getUsers(), [&](mlir::Operation* user) {
        return mlir::isa<hlo::SliceOp>(user) && user->getResult(0).getType() == box;
      });
    }
    return slices->second > 1;
  }

  void PlanComputation(mlir::Operation* op) {
    const std::set<Demand> demands = std::move(demands_[op]);
    demands_.erase(op);
    const bool is_stored = stored_.contains(op);
    const bool joins = IsFree(op) || (!is_stored && ShouldJoin(op, demands));
    if (joins) {
      for (const Demand& demand : demands) Join(op, demand);
    }
    if (!joins) {
      if (JoinAsSideResult(op, demands)) return;
      for (const Demand& demand : demands) RequireStored(op->getResult(0), demand.kernel + 1);
    }
    if (stored_.contains(op)) Store(op);
  }

  bool JoinAsSideResult(mlir::Operation* op, const std::set<Demand>& demands) {
    if (!hlo::IsElementwise(op) || demands.empty() || stencil_updates_.contains(op)) return false;
    const Demand& earliest = *demands.rbegin();
    FusionGroup& host = groups_[earliest.kernel];
    // A kernel in a branch or a loop may repeat a cheap op, but what it stores stays in there.
    if (host.root()->getBlock() != op->getBlock()) return false;
    const bool is_first_to_read =
        stored_.lookup(op) <= earliest.kernel &&
        (demands.size() == 1 || std::next(demands.rbegin())->kernel != earliest.kernel);
    const bool would_strand_hero =
        epilogues_.contains(op) && kernels_with_hero_.contains(earliest.kernel);
    if (!is_first_to_read || would_strand_hero || earliest.coverage == Coverage::kUnknown ||
        earliest.coverage == Coverage::kInRuns ||
        std::ssize(host.side_results) >= limits_.side_results || !CanServe(op, earliest)) {
      return false;
    }
    host.side_results.push_back(op->getResult(0));
    Join(op, earliest);
    return true;
  }

  bool ShouldJoin(mlir::Operation* op, const std::set<Demand>& demands) {
    if (mlir::isa<hlo::ConstantOp>(op) || stencil_updates_.contains(op)) return false;
    int64_t copies = 1;
    if (hlo::IsRearrangement(op) || mlir::isa<hlo::DynamicSliceOp>(op) || RepeatsForFree(op)) {
      copies = limits_.ops_per_fusion;
    }
    if (IsScalarIntegerArithmetic(op)) copies = limits_.scalar_copies;
    return std::ssize(demands) <= copies &&
           llvm::all_of(demands, [&](const Demand& demand) { return CanServe(op, demand); });
  }

  bool RepeatsForFree(mlir::Operation* op) const {
    if (mlir::isa<hlo::CompareOp>(op)) {
      return limits_.repeated_comparisons > 0 &&
             CountElements(op->getResult(0)) <= limits_.repeated_comparisons;
    }
    return limits_.repeats_widening && hlo::IsWidening(op);
  }

  bool CanServe(mlir::Operation* op, const Demand& demand) const {
    const FusionGroup& group = groups_[demand.kernel];
    if (std::ssize(group.ops) >= limits_.ops_per_fusion) return false;
    const bool is_cheap = KeepsRows(op) || RepeatsForFree(op);
    // Joining a kernel inside a loop would repeat the work.
    if (op->getBlock() != group.root()->getBlock() && !is_cheap) return false;
    if (hlo::IsHero(op)) return !kernels_with_hero_.contains(demand.kernel) && CanLead(op, demand);
    if (IsTooIntricate(op, demand.at) && !RearrangesLeader(op, demand)) return false;
    if (WouldBlockUpdate(op, group.root())) return false;
    switch (demand.frequency) {
      case Frequency::kOnce:
        return true;
      case Frequency::kInTiles:
        return is_cheap || hlo::IsRearrangement(op) || IsScalarIntegerArithmetic(op) ||
               mlir::isa<hlo::DynamicSliceOp, hlo::PadOp>(op);
      case Frequency::kRepeatedly:
        return is_cheap || IsScalarIntegerArithmetic(op) ||
               mlir::isa<hlo::DynamicSliceOp, hlo::PadOp>(op);
      case Frequency::kInMatrixLoop:
        return KeepsRows(op) || mlir::isa<hlo::DynamicSliceOp>(op);
    }
    return false;
  }

  // Whether the hero's loops can compute the kernel's results as they go.
  bool CanLead(mlir::Operation* hero, const Demand& demand) const {
    if (mlir::isa<hlo::DftOp, hlo::ReduceOp>(hero))
      return demand.coverage == Coverage::kInRootOrder;
    if (demand.coverage < Coverage::kInRuns) return false;
    auto pieces = mlir::dyn_cast<hlo::ConcatenateOp>(hero);
    if (!pieces) return mlir::isa<hlo::PackedDotOp>(hero);
    // Each piece gets its own copy of the kernel's ops so far.
    return llvm::all_of(pieces.getInputs(), HasWholeVectors) &&
           std::ssize(groups_[demand.kernel].ops) * pieces.getNumOperands() <=
               limits_.ops_per_fusion;
  }

  // The kernel's loops will then follow the hero, in whose terms the coordinates are simple.
  bool RearrangesLeader(mlir::Operation* op, Demand demand) const {
    while (mlir::isa<hlo::ReshapeOp, hlo::TransposeOp>(op)) {
      demand.coverage = CoverageOfRead(op->getOpOperand(0), op, demand);
      op = op->getOperand(0).getDefiningOp();
      if (op == nullptr || !op->hasOneUse()) return false;
    }
    return hlo::IsHero(op) && CanServe(op, demand);
  }

  bool IsTooIntricate(mlir::Operation* op, const Coordinates& at) const {
    if (!hlo::IsRearrangement(op) && !mlir::isa<hlo::PadOp>(op)) return false;
    int64_t complexity = 0;
    for (const hlo::Index& index : hlo::SourceCoordinates(op, at)) complexity += index.complexity();
    return complexity > limits_.index_complexity;
  }

  // A tensor cannot be updated in place while that kernel or a later one reads its old contents. It
  // is cheaper to store the piece that is read than to copy the whole.
  bool WouldBlockUpdate(mlir::Operation* op, mlir::Operation* root) const {
    return llvm::any_of(op->getOperands(), [&](mlir::Value operand) {
      mlir::Operation* update = first_updates_.lookup(hlo::SkipViews(operand));
      if (update == nullptr || update->getBlock() != root->getBlock()) return false;
      return update == root || (update->isBeforeInBlock(root) &&
                                CountElements(op->getResult(0)) < CountElements(operand));
    });
  }

  void Store(mlir::Operation* op) {
    if (mlir::isa<hlo::ReshapeOp>(op)) return RequireStored(op->getOperand(0), stored_[op]);
    if (mlir::isa<hlo::ConstantOp>(op) &&
        (!IsSplatConstant(op) || CountElements(op->getResult(0)) <= kMaxStoredSplatElements)) {
      return;
    }
    groups_.emplace_back();
    Join(op, {.kernel = groups_.size() - 1,
              .at = unknowns_.Inside(hlo::ShapeOf(op->getResult(0))),
              .frequency = Frequency::kOnce,
              .coverage = Coverage::kInRootOrder});
    for (const mlir::Value destination : op->getOperands().take_front(hlo::CountDestinations(op))) {
      RequireStored(destination, groups_.size());
    }
  }

  void Join(mlir::Operation* op, const Demand& demand) {
    std::vector<mlir::Operation*>& ops = groups_[demand.kernel].ops;
    if (ops.empty() || ops.back() != op) ops.push_back(op);
    if (hlo::IsHero(op)) kernels_with_hero_.insert(demand.kernel);
    auto dot = mlir::dyn_cast<hlo::PackedDotOp>(op);
    const bool is_tiled = dot && limits_.copies_tiles;
    mlir::OpOperand* panels =
        dot && !is_tiled && ShouldStorePanels(dot) ? &dot.getRhsMutable() : nullptr;
    if (panels != nullptr) RequireStored(panels->get(), demand.kernel + 1);

    const int64_t guard = mlir::isa<hlo::PadOp>(op) ? ++guards_ : demand.guard;
    const Coordinates walked =
        hlo::IsHero(op) ? unknowns_.Inside(hlo::ShapeOf(op->getResult(0))) : demand.at;
    hlo::ForEachRead(op, walked, unknowns_, [&](mlir::OpOperand& operand, const Coordinates& at) {
      mlir::Operation* producer = operand.get().getDefiningOp();
      if (producer == nullptr || &operand == panels) return;
      const Frequency frequency =
          is_tiled ? Frequency::kInTiles : std::max(demand.frequency, FrequencyOfRead(operand, op));
      demands_[producer].insert({demand.kernel, at, frequency, CoverageOfRead(operand, op, demand),
                                 operand.getOperandNumber() == 0 ? guard : demand.guard});
    });
  }

  // Otherwise the kernel packs each block as it comes to it. A tall product would do that often.
  bool ShouldStorePanels(hlo::PackedDotOp dot) const {
    mlir::Operation* packing = dot.getRhs().getDefiningOp();
    const MatrixSizes sizes = MatrixSizesOf(dot);
    return packing == nullptr || packing->getBlock() != dot->getBlock() || sizes.IsTall() ||
           sizes.panel_bytes <= limits_.stored_panel_bytes;
  }

  // Kernels from number `early_enough` on run before whatever reads `value`.
  void RequireStored(mlir::Value value, size_t early_enough) {
    if (mlir::Operation* producer = value.getDefiningOp()) {
      stored_[producer] = std::max(stored_[producer], early_enough);
    }
  }

  const FusionLimits limits_;
  hlo::Unknowns unknowns_;
  int64_t guards_ = 0;
  std::vector<FusionGroup> groups_;
  llvm::DenseSet<size_t> kernels_with_hero_;
  llvm::DenseMap<mlir::Operation*, std::set<Demand>> demands_;
  llvm::DenseMap<mlir::Operation*, size_t> stored_;  // To the first kernel that is early enough.
  llvm::DenseSet<mlir::Operation*> epilogues_;
  llvm::DenseSet<mlir::Value> open_epilogues_;  // Results whose users may all be epilogues too.
  llvm::DenseMap<std::pair<mlir::Value, mlir::Type>, int64_t> slice_counts_;
  llvm::DenseSet<mlir::Operation*> stencil_updates_;
  llvm::DenseMap<mlir::Value, mlir::Operation*> first_updates_;
};

}  // namespace

mlir::FailureOr<std::vector<FusionGroup>> PlanFusions(mlir::func::FuncOp function,
                                                      const FusionLimits& limits) {
  hlo::UnsupportedOps unsupported;
  FindUnsupported(function.front(), unsupported);
  if (failed(unsupported.Report())) return mlir::failure();
  Planner planner(limits);
  planner.PlanBlock(function.front());
  return planner.TakeGroups();
}

}  // namespace graphcc::codegen
