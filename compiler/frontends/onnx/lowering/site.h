// What the lowering of one node has to work with.
//
// The importer has checked the node against ONNX's schema for the model's opset: how many inputs
// and outputs it has, their element types, and the names and types of its attributes. Absent
// attributes have been given the schema's defaults. Ranks, sizes and the values of attributes are
// for the lowering to check, before it builds with them.

#pragma once

#include <cstddef>
#include <cstdint>

#include "compiler/frontends/lowering/site.h"
#include "hlo/ir/dims.h"
#include "hlo/ir/types.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace graphcc::onnx {

using hlo::Dims;
using hlo::ElementTypeOf;
using hlo::RankOf;
using hlo::ShapeOf;
using lowering::Attribute;
using lowering::Floats;
using lowering::FloatsOf;
using lowering::FormatInts;
using lowering::IntsOf;
using lowering::IsSupportedShape;
using lowering::Lowered;
using lowering::Shared;
using lowering::Strings;
using lowering::Values;
using mlir::FailureOr;
using mlir::Value;
using Ints = llvm::ArrayRef<int64_t>;

// A graph that is an attribute. It sees the values of the graphs around it.
class Subgraph {
 public:
  virtual ~Subgraph() = default;

  virtual size_t num_inputs() const = 0;
  virtual size_t num_outputs() const = 0;
  virtual int64_t DeclaredRank(size_t input) const = 0;  // 0 if it declares none.

  // Builds a copy of the graph where the site's builder points.
  virtual Lowered Lower(mlir::ValueRange inputs) const = 0;
};

// The element type for a value of TensorProto.DataType, or null if graphcc has none.
mlir::Type ElementTypeForCode(int64_t code, mlir::MLIRContext& context);
int32_t CodeForElementType(mlir::Type element);

struct Site : lowering::Site {
  bool WantsOutput(size_t index) const { return index < outputs.size() && outputs[index]; }

  // An attribute that names an element type, such as `to` or `dtype`. Absent or 0 is `fallback`.
  mlir::FailureOr<mlir::Type> ElementType(llvm::StringRef name, mlir::Type fallback = {}) const;

  // For an input that was the attribute `name` in older opsets.
  mlir::FailureOr<hlo::Dims> KnownInts(size_t input, llvm::StringRef name) const;
  using lowering::Site::KnownInts;

  const Subgraph& Graph(llvm::StringRef name) const { return *graphs.at(name); }
  // Whether the attribute `name` is a graph of so many inputs and outputs.
  mlir::LogicalResult CheckGraph(llvm::StringRef name, size_t num_inputs, size_t num_outputs) const;

  int64_t opset = 0;                // The version of the op's domain that the model uses.
  llvm::SmallVector<bool> outputs;  // Whether the node names each.
  llvm::StringMap<const Subgraph*> graphs;
};

}  // namespace graphcc::onnx
