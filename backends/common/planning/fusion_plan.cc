// Ops are visited from last to first, so each knows every place at which kernels want its elements.
// It either joins all those kernels, or is stored and starts a kernel of its own. It joins when
// that repeats no work, and then passes the demands on to its operands through its index map.
//
// An op that several kernels want may still join the earliest of them, which then stores it for the
// others as a side result. Every kernel runs where its root stood, so fusions cannot form a cycle.

#include "backends/common/planning/fusion_plan.h"

#include <set>

#include "backends/common/planning/demands.h"
#include "backends/common/planning/fusible_ops.h"
#include "backends/common/planning/matrix_sizes.h"
#include "hlo/analysis/index_maps.h"
#include "hlo/analysis/widening.h"
#include "hlo/ir/plan_ops.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc::codegen {
namespace {

using hlo::Coordinates;

// A larger splat that needs a buffer is filled at run time instead of being kept in the object.
constexpr int64_t kMaxStoredSplatElements = 64;

// Storing these would take more memory traffic than computing them again.
bool IsFree(mlir::Operation* op) {
  return IsSplatConstant(op) || mlir::isa<hlo::BroadcastInDimOp, hlo::IotaOp, hlo::UnfoldOp>(op);
}

bool IsScalarIntegerArithmetic(mlir::Operation* op) {
  return hlo::IsElementwise(op) && hlo::CountElements(op->getResult(0)) == 1 &&
         !hlo::IsFloat(hlo::ElementTypeOf(op->getOperand(0)));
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
      StaysUnfused(&op) ? PlanUnfused(&op) : PlanComputation(&op);
    }
  }

  std::vector<FusionGroup> TakeGroups() { return std::move(groups_); }

 private:
  void PlanUnfused(mlir::Operation* op) {
    if (IsControlFlow(op)) {
      for (mlir::Region& region : llvm::reverse(op->getRegions())) PlanBlock(region.front());
    }
    for (const mlir::Value operand : op->getOperands()) RequireStored(operand, groups_.size());
  }

  // Notes a dot, a reduction or a transform, and the ops that its kernel may well compute.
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
    if (IsFree(op) || (!stored_.contains(op) && ShouldJoin(op, demands))) {
      for (const Demand& demand : demands) Join(op, demand);
    } else {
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
    const bool sees_each_element =
        earliest.coverage == Coverage::kEachOnce || earliest.coverage == Coverage::kInRootOrder;
    if (!is_first_to_read || would_strand_hero || !sees_each_element ||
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
             hlo::CountElements(op->getResult(0)) <= limits_.repeated_comparisons;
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
    if (mlir::isa<hlo::DftOp, hlo::ReduceOp>(hero)) {
      return demand.coverage == Coverage::kInRootOrder;
    }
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
                                hlo::CountElements(op->getResult(0)) < hlo::CountElements(operand));
    });
  }

  void Store(mlir::Operation* op) {
    if (mlir::isa<hlo::ReshapeOp>(op)) return RequireStored(op->getOperand(0), stored_[op]);
    if (mlir::isa<hlo::ConstantOp>(op) &&
        (!IsSplatConstant(op) || hlo::CountElements(op->getResult(0)) <= kMaxStoredSplatElements)) {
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
  if (failed(CheckFusible(function))) return mlir::failure();
  Planner planner(limits);
  planner.PlanBlock(function.front());
  return planner.TakeGroups();
}

}  // namespace graphcc::codegen
