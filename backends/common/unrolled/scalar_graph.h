// A kernel as a graph with one node for each element of each tensor.
//
// Rearranging a tensor only reorders a list of nodes. Constants fold as nodes are added, and equal
// nodes are shared. All that remains of the tensors is which nodes were made together, in a batch:
// those do not depend on each other, and so can share a vector.

#pragma once

#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>

#include "backends/common/unrolled/scalar_functions.h"
#include "backends/common/unrolled/scoped_map.h"
#include "hlo/analysis/index.h"
#include "hlo/ir/dims.h"
#include "hlo/literal/index.h"
#include "hlo/literal/scalar.h"

namespace graphcc::codegen {

using NodeId = int32_t;  // In order of creation.
using Nodes = llvm::SmallVector<NodeId, 8>;
using BufferId = int32_t;
inline constexpr int32_t kNone = -1;

struct Node {
  enum class Kind : uint8_t {
    kConstant,
    kLoad,   // From `offset` plus base(). Done wherever the value is needed.
    kFetch,  // Its operand, a load from a buffer that changes, done at this point.
    kStore,  // Of its first operand, at `offset` plus base().
    kApply,
    kMerge,  // Loop state, from a first and a next value; or one value from each branch.
  };

  // Of a load or a store: the node that is added to `offset`, or kNone.
  NodeId base() const {
    return operands.size() > (kind == Kind::kStore ? 1U : 0U) ? operands.back() : kNone;
  }

  Kind kind;
  mlir::Type element;
  llvm::SmallVector<NodeId, 3> operands = {};
  const ScalarFunction* function = nullptr;
  uint64_t bits = 0;
  BufferId buffer = kNone;
  int64_t offset = 0;
  std::optional<hlo::Range> range = {};  // Of a signed integer, where it is known.
  int64_t ready = 0;                     // The instructions on the longest path to here.
};

// The first buffers are the kernel's operands and results. Any others are on its stack.
struct GraphBuffer {
  mlir::Type element;
  int64_t size;
  bool changes;
};

struct Batch {
  hlo::Dims shape;
  Nodes nodes;      // kNone where the element was known already.
  bool is_partial;  // Best computed when a later batch asks, which saves registers.
  int32_t section;  // Batches of one section may be computed in any order.
  int32_t loop_depth;
  NodeId first_in_loop;  // Older nodes are the same in each step of the innermost loop.
};

// A batch, a loop or a branch.
struct Step {
  enum class Kind : uint8_t { kBatch, kLoop, kBranch };

  Kind kind;
  std::vector<size_t> batches;                 // The one to compute, or those of the merges.
  NodeId selector = kNone;                     // The condition, or the index of the branch.
  std::vector<std::vector<Step>> blocks = {};  // The condition and the body, or the branches.
};

class ScalarGraph {
 public:
  explicit ScalarGraph(mlir::Location loc) : functions_(loc) {}

  const Node& operator[](NodeId id) const { return nodes_[id]; }
  NodeId size() const { return static_cast<NodeId>(nodes_.size()); }
  bool IsConstant(NodeId id) const { return nodes_[id].kind == Node::Kind::kConstant; }
  llvm::ArrayRef<Batch> batches() const { return batches_; }
  llvm::ArrayRef<Step> steps() const { return steps_; }
  llvm::ArrayRef<NodeId> selectors() const { return selectors_; }
  std::vector<GraphBuffer>& buffers() { return buffers_; }
  const std::vector<GraphBuffer>& buffers() const { return buffers_; }
  ScalarFunctions& functions() { return functions_; }

  NodeId Constant(mlir::Type element, hlo::Scalar value);
  NodeId Integer(mlir::Type element, int64_t value) {
    return Constant(element, {static_cast<uint64_t>(value)});
  }

  // An operand with a single node is repeated.
  Nodes Apply(const ScalarFunction& function, hlo::DimsRef shape, llvm::ArrayRef<Nodes> operands);
  NodeId ApplyToScalars(const ScalarFunction& function, llvm::ArrayRef<NodeId> operands);
  // The batches that `body` adds are the steps of a sum, and so are mostly partial.
  void Accumulate(llvm::function_ref<void()> body);

  // The variables of an offset are i64 nodes.
  Nodes Load(BufferId buffer, hlo::DimsRef shape, llvm::ArrayRef<hlo::Index> offsets);
  void Store(BufferId buffer, hlo::DimsRef shape, llvm::ArrayRef<hlo::Index> offsets,
             const Nodes& values);

  // Control flow is built in a `step`, which is then added.
  Nodes AddMerges(Step& step, mlir::RankedTensorType type);
  void AddIncoming(const Nodes& merges, const Nodes& values);
  void AddBlock(Step& step, llvm::function_ref<void()> body);
  void InLoop(llvm::function_ref<void()> body);
  void AddStep(Step step);

 private:
  using Key = std::tuple<const void*, uint64_t, NodeId, NodeId, NodeId>;

  NodeId Add(Node node);
  NodeId Share(const Key& key, Node node);
  NodeId Simplified(Node node);
  NodeId VariablePart(const hlo::Index& offset);
  size_t AddBatch(hlo::DimsRef shape, Nodes nodes, NodeId first_new);
  void ComputeBatch(hlo::DimsRef shape, const Nodes& nodes, NodeId first_new);

  ScalarFunctions functions_;
  std::vector<Node> nodes_;
  std::vector<Batch> batches_;
  std::vector<GraphBuffer> buffers_;
  std::vector<Step> steps_;  // Of the block being built.
  Nodes selectors_;
  ScopedMap<Key, NodeId> shared_;
  int32_t section_ = 0;
  int32_t loop_depth_ = 0;
  NodeId first_in_loop_ = 0;
};

}  // namespace graphcc::codegen
