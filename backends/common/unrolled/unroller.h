// Runs the body of an unrolled fusion on nodes instead of numbers, which leaves its scalar graph.

#pragma once

#include <vector>

#include "backends/common/unrolled/scalar_graph.h"
#include "hlo/ir/plan_ops.h"
#include "llvm/ADT/DenseMap.h"

namespace graphcc::codegen {

class Unroller {
 public:
  explicit Unroller(ScalarGraph& graph) : graph_(graph), functions_(graph.functions()) {}

  void Run(hlo::FusionOp fusion);

 private:
  // Either a list of nodes or a buffer. A buffer that changes is updated in place: the planner has
  // made sure that nothing reads the old contents afterwards.
  struct Tensor {
    Nodes nodes = {};
    BufferId buffer = kNone;
  };
  using Tensors = llvm::SmallVector<Tensor>;
  using Offsets = std::vector<hlo::Index>;

  // unroller.cc
  Tensors Evaluate(mlir::Block& block, llvm::ArrayRef<Tensor> arguments);
  void Evaluate(mlir::Operation* op);
  void Evaluate(hlo::WhileOp op);
  void Evaluate(hlo::CaseOp op);
  Tensors RunAsLoop(hlo::WhileOp op, Tensors state);
  Nodes Compute(hlo::ConstantOp op);
  Nodes Compute(hlo::IotaOp op);
  Nodes Compute(hlo::ConcatenateOp op);
  Nodes Compute(hlo::PadOp op);
  Nodes Rearrange(mlir::Operation* op);
  Nodes ApplyElementwise(mlir::Operation* op, hlo::DimsRef shape);
  // Applies a region of scalar ops to each position of `arguments`.
  llvm::SmallVector<Nodes> Apply(mlir::Region& region, hlo::DimsRef shape,
                                 llvm::ArrayRef<Nodes> arguments);
  Tensors TensorsOf(mlir::ValueRange values) const;
  void Define(mlir::ValueRange values, llvm::ArrayRef<Tensor> tensors);

  // unroller_indexing.cc
  Nodes Compute(hlo::DynamicSliceOp op);
  Nodes Compute(hlo::GatherOp op);
  void Evaluate(hlo::DynamicUpdateSliceOp op);
  void Evaluate(hlo::ScatterOp op);
  Nodes Elements(mlir::Value value);
  bool IsInPlace(const Tensor& tensor) const;
  Nodes Read(mlir::Value value, const Tensor& tensor, hlo::DimsRef shape, const Offsets& offsets);
  void Write(Tensor& tensor, hlo::DimsRef shape, const Offsets& offsets, const Nodes& values);
  Tensor Spill(mlir::Type element, const Nodes& nodes, hlo::DimsRef shape);
  void Update(mlir::Value result, mlir::Value operand, bool at_known_offsets,
              llvm::function_ref<void(Tensor&)> change);
  hlo::Index Start(NodeId start, int64_t limit, NodeId* fits = nullptr);
  Offsets SliceOffsets(mlir::Value whole, hlo::DimsRef sizes, mlir::ValueRange starts);
  static Offsets InOrder(int64_t count);
  static Offsets MapOffsets(hlo::DimsRef shape, hlo::DimsRef source_shape,
                            llvm::function_ref<hlo::Coordinates(hlo::Coordinates)> map);

  // unroller_reductions.cc
  Nodes Compute(hlo::DotGeneralOp op);
  void Evaluate(hlo::ReduceOp op);
  std::vector<Nodes> Terms(mlir::Value value, hlo::DimsRef reduced, hlo::DimsRef kept);

  ScalarGraph& graph_;
  ScalarFunctions& functions_;
  llvm::DenseMap<mlir::Value, Tensor> tensors_;
  llvm::DenseMap<mlir::Type, BufferId> stack_;
};

}  // namespace graphcc::codegen
