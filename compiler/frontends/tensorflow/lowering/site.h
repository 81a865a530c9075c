// What the lowering of one node has to work with.
//
// The importer has checked the number and the element types of the inputs against the node's row.
// Ranks, sizes and attributes are for the lowering to check, before it builds with them. A
// SavedModel leaves out attributes that have their default value, so each read names that default.

#pragma once

#include <cstddef>
#include <cstdint>

#include "compiler/frontends/lowering/site.h"
#include "hlo/ir/dims.h"
#include "hlo/ir/types.h"

namespace graphcc::tf {

using hlo::Dims;
using hlo::ElementTypeOf;
using hlo::RankOf;
using hlo::ShapeOf;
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

struct Site;

// What a site asks of the importer.
class Importer {
 public:
  virtual ~Importer() = default;

  // Builds a copy of a function where the site's builder points.
  virtual Lowered Call(const Site& site, llvm::StringRef name, mlir::ValueRange arguments) = 0;

  // Inside a branch of a Switch, whether that is the one taken. Otherwise null.
  virtual mlir::Value IsRunning() = 0;

  // Adds a cell. A reference is a handle that any op reads by itself.
  mlir::Value NewHandle(hlo::HloBuilder& b, mlir::Value content, bool is_reference);
  // Null if `value` is no handle.
  mlir::Value* CellOf(mlir::Value value);
  // The content of a reference. Any other value stays as it is.
  mlir::Value Dereference(mlir::Value value);

  Values cells;  // What each variable and TensorArray holds at this point of the program.
  bool prefers_unrolling = false;
  bool has_built_loops = false;
};

// The element type for a value of TensorFlow's DataType, or null if graphcc has none.
mlir::Type ElementTypeForCode(int64_t code, mlir::MLIRContext& context);

struct Site : lowering::Site {
  // An attribute that names an element type, such as `dtype`. If it is absent, `fallback`.
  mlir::FailureOr<mlir::Type> ElementType(llvm::StringRef name, mlir::Type fallback = {}) const;
  // The same for one that must be an integer type, such as `out_type`. If it is absent, i32 or i64.
  mlir::FailureOr<mlir::Type> IndexType(llvm::StringRef name, unsigned fallback_bits = 32) const;

  // An input that is a shape: a vector that is known at compile time, with no negative size.
  mlir::FailureOr<hlo::Dims> KnownShape(size_t input) const;

  // The variable that an input is the handle of. A write must keep its type.
  mlir::FailureOr<mlir::Value> Read(size_t input) const;
  mlir::LogicalResult Write(size_t input, mlir::Value value) const;

  Importer& importer;
  llvm::ArrayRef<std::string> functions;  // That its attributes name.
};

}  // namespace graphcc::tf
