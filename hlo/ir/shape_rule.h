// The vocabulary in which each op states its constraints and derives its result types.

#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>

#include "hlo/ir/ops.h"
#include "llvm/Support/FormatVariadic.h"

namespace graphcc::hlo {

using Integers = llvm::ArrayRef<int64_t>;
using Shape = llvm::SmallVector<int64_t>;
using Types = llvm::SmallVector<mlir::Type>;

inline constexpr int64_t kDynamic = mlir::ShapedType::kDynamic;

// Two sizes, shapes or types agree if they are equal wherever both are static.
inline bool SizesAgree(int64_t a, int64_t b) { return a == b || a == kDynamic || b == kDynamic; }
bool ShapesAgree(Integers a, Integers b);
bool TypesAgree(mlir::Type a, mlir::Type b);
bool AllTypesAgree(mlir::TypeRange a, mlir::TypeRange b);

inline bool SizeFits(int64_t size, int64_t limit) { return limit == kDynamic || size <= limit; }

// Fills the dynamic sizes of `shape` from a shape that agrees with it.
void MergeShape(Shape& shape, Integers other);

inline mlir::Type ScalarOf(mlir::Type element) { return mlir::RankedTensorType::get({}, element); }

// How a message quotes each kind of value.
std::string Quote(std::integral auto number) { return std::to_string(number); }
inline std::string Quote(llvm::StringRef text) { return text.str(); }
inline std::string Quote(mlir::Type type) { return FormatType(type); }
inline std::string Quote(mlir::Value value) { return FormatType(value.getType()); }
std::string Quote(Integers list);

// One application of an op's rule, whether to build the op, to verify it or to refine its types.
//
// Each Check function returns whether its constraint holds, and reports it if not. `id` is the
// constraint's name in the op's description, and `name` is what the model calls the checked value.
class ShapeRule {
 public:
  // `declared` is empty while the op is being built. With no location, nothing is reported.
  ShapeRule(mlir::MLIRContext* context, llvm::StringRef op_name,
            std::optional<mlir::Location> location, mlir::TypeRange declared)
      : context_(context), op_name_(op_name), location_(location), declared_(declared) {}
  explicit ShapeRule(mlir::Operation* op)
      : ShapeRule(op->getContext(), op->getName().getStringRef(), op->getLoc(),
                  op->getResultTypes()) {}

  mlir::MLIRContext* context() const { return context_; }

  // `format` is for llvm::formatv.
  template <typename... Args>
  bool Check(bool holds, llvm::StringRef id, const char* format, const Args&... args) {
    if (!holds) Report(llvm::formatv(format, Quote(args)...).str() + " [" + id + "]");
    return holds;
  }

  bool CheckCount(llvm::StringRef id, llvm::StringRef name, Integers list, int64_t count);
  // Each of `list` is between `least` and kMaxElements.
  bool CheckAtLeast(llvm::StringRef id, llvm::StringRef name, Integers list, int64_t least);
  bool CheckDimension(llvm::StringRef id, llvm::StringRef name, int64_t dimension, int64_t rank);
  // Each of `dimensions` is in range, and none is repeated.
  bool CheckDimensions(llvm::StringRef id, llvm::StringRef name, Integers dimensions, int64_t rank);
  bool CheckType(llvm::StringRef id, llvm::StringRef name, mlir::Value value, Integers shape,
                 mlir::Type element);
  bool CheckShape(llvm::StringRef id, llvm::StringRef name, mlir::Value value, Integers shape) {
    return CheckType(id, name, value, shape, ElementTypeOf(value));
  }
  bool CheckElement(llvm::StringRef id, llvm::StringRef name, mlir::Value value,
                    mlir::Type element) {
    return CheckType(id, name, value, ShapeOf(value), element);
  }
  // `sizes` is a vector that holds the shape of `result`, as far as is known at compile time.
  bool CheckShapeOperand(llvm::StringRef id, llvm::StringRef name, mlir::Value sizes,
                         mlir::Value result);
  // The shape of all of `values`, of which there must be at least one.
  std::optional<Shape> CommonShape(llvm::StringRef id, llvm::StringRef name,
                                   mlir::ValueRange values);

  // For ops that may choose their result's element type.
  mlir::Type DeclaredElementOr(mlir::Type fallback) const;

  // Appends to the results that the rule derives.
  mlir::LogicalResult AddResult(Integers shape, mlir::Type element);
  mlir::LogicalResult AddResults(Integers shape, mlir::TypeRange elements);
  mlir::LogicalResult AddResults(mlir::TypeRange types);

  // Sets `types` to all that the derived and declared results say together.
  mlir::LogicalResult Refine(llvm::SmallVectorImpl<mlir::Type>& types);

  void Report(const llvm::Twine& message);

 private:
  mlir::MLIRContext* context_;
  llvm::StringRef op_name_;
  std::optional<mlir::Location> location_;
  mlir::TypeRange declared_;
  Types derived_;
};

inline mlir::LogicalResult VerifyShapeRule(mlir::Operation* op) { return RefineResultTypes(op); }

}  // namespace graphcc::hlo
