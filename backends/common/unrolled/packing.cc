// 1. Each batch is cut into packs along the dimension where its operands are cheapest to assemble.
//    Nodes keep their place in the row, so a masked row stays aligned with the one it came from.
// 2. Packs that cost more in shuffles than they save fall back to scalars, singly or as a web.
// 3. Costly functions that do not depend on each other share a vector, even across ops.

#include "backends/common/unrolled/packing.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>

#include "backends/common/elementwise/elementwise_emitter.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace graphcc::codegen {
namespace {

using enum Node::Kind;

// In units of one arithmetic instruction.
constexpr double kOperandInMemory = 0.25;
constexpr double kLoadCost = 0.5;
constexpr double kBlendCost = 0.5;
constexpr double kShuffleCost = 1.5;
constexpr int64_t kCostlyFunction = 10;

int64_t RegisterBytes(mlir::Type element) {
  return RegisterType(element).getIntOrFloatBitWidth() / 8;
}

// Integers and booleans have other registers as scalars, and are slow to move between the two.
double MoveFactor(mlir::Type element) {
  if (hlo::IsFloat(element)) return 1;
  return hlo::IsBoolean(element) ? 3 : 1.5;
}

}  // namespace

class Packer {
 public:
  Packer(Packing& packing, int64_t vector_bytes)
      : packing_(packing),
        graph_(packing.graph_),
        vector_bytes_(vector_bytes),
        batch_of_(graph_.size()),
        lane_bytes_(graph_.size(), 4),
        users_(graph_.size()) {}

  void Run() {
    for (const Batch& batch : graph_.batches()) Survey(batch);
    for (const Batch& batch : graph_.batches()) PackBatch(batch);
    for (const Packing::Pack& pack : packing_.packs_) {
      for (const Unit& operand : packing_.OperandsOf(pack.lanes)) ++readers_[operand];
    }
    DropUnprofitablePacks();
    MergeCostlyFunctions();
  }

 private:
  void Survey(const Batch& batch) {
    for (const NodeId id : batch.nodes) {
      if (!packing_.IsNeeded(id)) continue;
      batch_of_[id] = &batch;
      // A mask is as wide as what was compared.
      int64_t bytes = RegisterBytes(graph_[id].element);
      for (const Unit& scalar : packing_.OperandsOf({id})) {
        const NodeId operand = scalar[0];
        users_[operand].push_back(id);
        const int64_t own = RegisterBytes(graph_[operand].element);
        bytes = std::max(bytes, own == 0 && bytes == 0 ? lane_bytes_[operand] : own);
      }
      lane_bytes_[id] = std::max<int64_t>(bytes, 2);
    }
  }

  size_t CountLanes(NodeId id) const { return vector_bytes_ / lane_bytes_[id]; }

  double OwnCost(const Unit& unit) const {
    const Node& node = packing_.First(unit);
    if (node.kind == kStore) return 1;
    if (node.kind != kApply) return kOperandInMemory;
    const auto cost = static_cast<double>(node.function->instructions);
    if (hlo::IsFloat(node.element)) return cost;
    if (unit.size() == 1) return cost / 2;
    const bool has_vector_form = !mlir::isa<hlo::DivOp, hlo::RemOp>(node.function->op);
    return has_vector_form ? cost : 2 * cost * static_cast<double>(unit.size());
  }

  bool IsInvariant(NodeId id, const Batch& reader) const {
    const Node& node = graph_[id];
    if (node.kind == kConstant) return true;
    if (node.kind != kLoad) return id < reader.first_in_loop;
    return reader.loop_depth > 0 && node.operands.empty() && !graph_.buffers()[node.buffer].changes;
  }

  // What it takes to have `lanes` in one register.
  double AssemblyCost(const Unit& lanes, const Batch& reader) const {
    if (llvm::all_of(Members(lanes), [&](NodeId id) { return IsInvariant(id, reader); })) return 0;
    if (packing_.IsContiguous(lanes)) return kLoadCost;
    const NodeId first = FirstMember(lanes);
    const double factor = MoveFactor(graph_[first].element);
    if (lanes.size() == 1) {
      const bool is_at_hand = !packing_.PackOf(first) || (factor == 1 && !packing_.LaneOf(first));
      return is_at_hand ? 0 : kShuffleCost * factor;
    }
    if (llvm::all_equal(Members(lanes)) && graph_[first].kind == kLoad) return kLoadCost;

    llvm::SmallDenseMap<const void*, bool> sources;  // Whether any of its lanes must move.
    for (auto [lane, id] : llvm::enumerate(lanes)) {
      if (id == kNone) continue;
      if (const Unit* pack = packing_.PackOf(id)) {
        sources[pack] |= std::cmp_not_equal(packing_.LaneOf(id), lane);
      } else {
        sources[graph_.IsConstant(id) ? nullptr : &graph_[id]] = !graph_.IsConstant(id);
      }
    }
    double cost = -kBlendCost;
    for (const auto& [source, moves] : sources) cost += moves ? kShuffleCost : kBlendCost;
    return (sources.size() == 1 && cost > 0 ? kShuffleCost : cost) * factor;
  }

  // Rows of `length` nodes that are `stride` apart, cut into registers.
  std::vector<Unit> Cut(const Batch& batch, size_t length, size_t stride, size_t lanes) const {
    std::vector<Unit> units;
    for (size_t row = 0; row < batch.nodes.size() / length; ++row) {
      const size_t origin = row / stride * stride * length + row % stride;
      for (size_t start = 0; start < length; start += lanes) {
        const size_t count = std::min(lanes, length - start);
        Unit unit(std::bit_ceil(count), kNone);
        for (size_t lane = 0; lane < count; ++lane) {
          const NodeId id = batch.nodes[origin + (start + lane) * stride];
          if (packing_.IsNeeded(id)) unit[lane] = id;
        }
        if (CanPack(unit)) {
          units.push_back(unit);
        } else {
          for (const NodeId id : Members(unit)) units.push_back({id});
        }
      }
    }
    return units;
  }

  bool CanPack(const Unit& unit) const {
    const auto members = std::distance(Members(unit).begin(), Members(unit).end());
    return members > 1 && (packing_.First(unit).kind != kStore || packing_.IsContiguous(unit));
  }

  double CostOfCut(llvm::ArrayRef<Unit> units, const Batch& batch) const {
    llvm::DenseSet<Unit> assembled;
    double cost = 0;
    for (const Unit& unit : units) {
      cost += OwnCost(unit);
      // What a loop will hand back is not packed yet.
      if (packing_.First(unit).kind == kMerge) continue;
      for (const Unit& operand : packing_.OperandsOf(unit)) {
        if (assembled.insert(operand).second) cost += AssemblyCost(operand, batch);
      }
    }
    return cost;
  }

  void PackBatch(const Batch& batch) {
    const NodeId* any =
        llvm::find_if(batch.nodes, [&](NodeId id) { return packing_.IsNeeded(id); });
    if (any == batch.nodes.end() || batch.nodes.size() == 1) return;
    std::vector<Unit> best;
    double least = 0;
    const auto consider = [&](size_t length, size_t stride, double penalty) {
      std::vector<Unit> units = Cut(batch, length, stride, CountLanes(*any));
      const double cost = CostOfCut(units, batch) * penalty;
      if (best.empty() || cost < least) std::tie(best, least) = std::pair(std::move(units), cost);
    };
    const hlo::Dims strides = hlo::RowMajorStrides(batch.shape);
    for (auto [length, stride] : llvm::reverse(llvm::zip_equal(batch.shape, strides))) {
      if (length > 1) consider(length, stride, 1);
    }
    consider(batch.nodes.size(), 1, 1.6);  // Lanes that straddle rows suit few readers.
    for (Unit& unit : best) {
      if (unit.size() > 1) AddPack(std::move(unit));
    }
  }

  void AddPack(Unit lanes) {
    for (auto [lane, id] : llvm::enumerate(lanes)) {
      if (id == kNone) continue;
      packing_.seats_[id] = {static_cast<int32_t>(packing_.packs_.size()),
                             static_cast<int32_t>(lane)};
    }
    packing_.packs_.push_back({std::move(lanes)});
  }

  // The cost of `nodes` as they are packed now. Readers of one operand share the cost of it.
  double Cost(llvm::ArrayRef<NodeId> nodes) const {
    double total = 0;
    llvm::SmallDenseSet<const Unit*> seen;
    for (const NodeId id : nodes) {
      if (packing_.PackOf(id) && !seen.insert(packing_.PackOf(id)).second) continue;
      const Unit unit = packing_.UnitOf(id);
      double cost = OwnCost(unit);
      for (const Unit& operand : packing_.OperandsOf(unit)) {
        const size_t readers =
            operand.size() == 1 ? users_[operand[0]].size() : readers_.lookup(operand);
        cost += AssemblyCost(operand, *batch_of_[id]) / static_cast<double>(readers);
      }
      total += std::ldexp(cost, 3 * std::min(batch_of_[id]->loop_depth, 8));
    }
    return total;
  }

  bool DropIfCheaper(llvm::ArrayRef<Packing::Pack*> packs) {
    llvm::SetVector<NodeId> affected;
    for (const Packing::Pack* pack : packs) {
      for (const NodeId id : Members(pack->lanes)) {
        affected.insert(id);
        affected.insert_range(users_[id]);
      }
    }
    const double packed = Cost(affected.getArrayRef());
    for (Packing::Pack* pack : packs) pack->is_chosen = false;
    if (Cost(affected.getArrayRef()) <= packed) return true;
    for (Packing::Pack* pack : packs) pack->is_chosen = true;
    return false;
  }

  // The packs that hand each other their lanes.
  std::vector<llvm::SmallVector<Packing::Pack*>> FindWebs() {
    llvm::IntEqClasses classes(packing_.packs_.size());
    for (NodeId id = 0; id < graph_.size(); ++id) {
      if (!packing_.PackOf(id)) continue;
      for (const NodeId user : users_[id]) {
        if (packing_.PackOf(user)) {
          classes.join(packing_.seats_[id].pack, packing_.seats_[user].pack);
        }
      }
    }
    classes.compress();
    std::vector<llvm::SmallVector<Packing::Pack*>> webs(classes.getNumClasses());
    for (auto [number, pack] : llvm::enumerate(packing_.packs_)) {
      if (pack.is_chosen) webs[classes[number]].push_back(&pack);
    }
    return webs;
  }

  void DropUnprofitablePacks() {
    constexpr int kMaxRounds = 4;
    bool changed = true;
    for (int round = 0; changed && round < kMaxRounds; ++round) {
      changed = false;
      for (const auto& web : FindWebs()) changed |= web.size() > 1 && DropIfCheaper(web);
      for (Packing::Pack& pack : packing_.packs_) changed |= pack.is_chosen && DropIfCheaper(&pack);
    }
  }

  // A unit's level counts the costly functions on the longest path to it. Those of one level cannot
  // depend on each other, even through the packs between them.
  void MergeCostlyFunctions() {
    std::vector<int32_t> levels(graph_.size(), kNone);
    llvm::MapVector<std::tuple<int32_t, int32_t, const ScalarFunction*>, std::vector<Unit>> peers;
    for (NodeId id = 0; id < graph_.size(); ++id) {
      if (levels[id] != kNone || !packing_.IsNeeded(id) || graph_[id].kind == kMerge) continue;
      const Unit unit = packing_.UnitOf(id);
      int32_t level = 0;
      for (const NodeId member : Members(unit)) {
        for (const NodeId operand : graph_[member].operands) {
          level = std::max(level, levels[operand]);
        }
      }
      const ScalarFunction* function = graph_[id].function;
      if (function != nullptr && function->instructions >= kCostlyFunction) {
        peers[{batch_of_[id]->section, ++level, function}].push_back(unit);
      }
      for (const NodeId member : Members(unit)) levels[member] = level;
    }
    for (const std::vector<Unit>& units : llvm::make_second_range(peers)) Merge(units);
  }

  void Merge(llvm::ArrayRef<Unit> units) {
    while (!units.empty()) {
      Unit merged;
      size_t count = 0;
      for (; count < units.size(); ++count) {
        const auto members = llvm::to_vector(Members(units[count]));
        if (count > 0 && merged.size() + members.size() > CountLanes(members[0])) break;
        merged.append(members);
      }
      merged.resize(std::bit_ceil(merged.size()), kNone);
      if (count > 1) AddPack(std::move(merged));
      units = units.drop_front(count);
    }
  }

  Packing& packing_;
  const ScalarGraph& graph_;
  int64_t vector_bytes_;
  std::vector<const Batch*> batch_of_;
  std::vector<int64_t> lane_bytes_;
  std::vector<llvm::SmallVector<NodeId, 2>> users_;
  llvm::DenseMap<Unit, size_t> readers_;
};

Packing::Packing(const ScalarGraph& graph, int64_t vector_bytes)
    : graph_(graph), needed_(graph.size()), seats_(graph.size()) {
  FindNeededNodes();
  Packer(*this, vector_bytes).Run();
}

void Packing::FindNeededNodes() {
  Nodes pending(graph_.selectors());
  for (NodeId id = 0; id < graph_.size(); ++id) {
    if (graph_[id].kind == kStore) pending.push_back(id);
  }
  while (!pending.empty()) {
    const NodeId id = pending.pop_back_val();
    if (!needed_[id]) pending.append(graph_[id].operands);
    needed_[id] = true;
  }
}

const Unit* Packing::PackOf(NodeId id) const {
  const int32_t pack = seats_[id].pack;
  return pack != kNone && packs_[pack].is_chosen ? &packs_[pack].lanes : nullptr;
}

const Node& Packing::First(const Unit& unit) const { return graph_[FirstMember(unit)]; }

llvm::SmallVector<Unit, 3> Packing::OperandsOf(const Unit& unit) const {
  const Node& first = First(unit);
  llvm::SmallVector<Unit, 3> operands(first.kind == kStore ? 1 : first.operands.size(), unit);
  for (auto [i, operand] : llvm::enumerate(operands)) {
    for (NodeId& id : operand) id = id == kNone ? id : graph_[id].operands[i];
  }
  return operands;
}

bool Packing::IsContiguous(const Unit& unit) const {
  const Node& first = First(unit);
  if (first.kind != kLoad && first.kind != kStore) return false;
  const int64_t origin = first.offset - FirstLane(unit);
  return origin >= 0 && llvm::all_of(llvm::enumerate(unit), [&](auto entry) {
           if (entry.value() == kNone) return true;
           const Node& node = graph_[entry.value()];
           return node.kind == first.kind && node.buffer == first.buffer &&
                  node.base() == first.base() &&
                  std::cmp_equal(node.offset - origin, entry.index());
         });
}

}  // namespace graphcc::codegen
