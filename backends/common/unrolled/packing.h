// Chooses which nodes of a scalar graph are computed together, as the lanes of a vector.

#pragma once

#include <cstdint>
#include <vector>

#include "backends/common/unrolled/scalar_graph.h"

namespace graphcc::codegen {

// What one instruction computes or reads: a single node, or a power of two of lanes. A lane that is
// kNone may hold anything.
using Unit = Nodes;

class Packing {
 public:
  Packing(const ScalarGraph& graph, int64_t vector_bytes);

  // Whether a result of the kernel depends on the node.
  bool IsNeeded(NodeId id) const { return id != kNone && needed_[id]; }

  // The pack that computes the node, or null; and its lane there.
  const Unit* PackOf(NodeId id) const;
  int64_t LaneOf(NodeId id) const { return seats_[id].lane; }
  Unit UnitOf(NodeId id) const { return PackOf(id) ? *PackOf(id) : Unit{id}; }

  const Node& First(const Unit& unit) const;

  // What `unit` reads. The address of a store is not among them.
  llvm::SmallVector<Unit, 3> OperandsOf(const Unit& unit) const;

  // Whether the lanes are all loads, or all stores, that lie side by side in memory.
  bool IsContiguous(const Unit& unit) const;

 private:
  friend class Packer;

  struct Seat {
    int32_t pack = kNone;
    int32_t lane = 0;
  };
  struct Pack {
    Unit lanes;
    bool is_chosen = true;
  };

  void FindNeededNodes();

  const ScalarGraph& graph_;
  std::vector<bool> needed_;
  std::vector<Seat> seats_;
  std::vector<Pack> packs_;
};

// The nodes in the lanes that matter.
inline auto Members(const Unit& unit) {
  return llvm::make_filter_range(unit, [](NodeId id) { return id != kNone; });
}

inline NodeId FirstMember(const Unit& unit) { return *Members(unit).begin(); }
inline int64_t FirstLane(const Unit& unit) {
  return llvm::find(unit, FirstMember(unit)) - unit.begin();
}

}  // namespace graphcc::codegen
