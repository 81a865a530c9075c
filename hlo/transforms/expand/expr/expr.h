// Tensors with operators, for expanders that spell out whole numerical algorithms:
//
//   For(b, n, {&a}, [&](Expr j) { a = Where(rows > j, a - Column(a, j) * Row(a, j), a); });
//
// Operands are aligned as in NumPy: a number takes the type of the other operand, a real operand
// becomes complex beside a complex one, and scalars and dimensions of size 1 are broadcast.

#pragma once

#include <cstdint>

#include "hlo/builder/builder.h"
#include "hlo/ir/dims.h"
#include "hlo/ir/types.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace graphcc::hlo {

class Expr {
 public:
  Expr(HloBuilder& builder, mlir::Value value) : builder_(&builder), value_(value) {}
  // A number has no type yet, so it can only be an operand beside a tensor.
  Expr(double number = 0) : number_(number) {}

  bool is_number() const { return builder_ == nullptr; }
  double number() const { return number_; }

  HloBuilder& builder() const { return *builder_; }
  mlir::Value value() const { return value_; }
  llvm::ArrayRef<int64_t> shape() const { return ShapeOf(value_); }
  int64_t size(int64_t dimension) const { return shape()[dimension]; }
  mlir::Type element() const { return ElementTypeOf(value_); }
  bool is_complex() const { return !is_number() && IsComplex(element()); }

  // Wraps another value of the same builder.
  Expr With(mlir::Value value) const { return {*builder_, value}; }

 private:
  HloBuilder* builder_ = nullptr;
  mlir::Value value_;
  double number_ = 0;
};

Expr Full(HloBuilder& b, llvm::ArrayRef<int64_t> shape, mlir::Type element, double number);
Expr FullLike(Expr x, double number);
// The i32 index along one dimension of `x`, with size 1 in the others.
Expr Indices(Expr x, int64_t dimension);
// The row-major offset of each element, as an i32 unless they need an i64.
mlir::Value Offsets(HloBuilder& b, DimsRef shape);

Expr operator-(Expr x);
Expr operator+(Expr x, Expr y);
Expr operator-(Expr x, Expr y);
// A real factor or divisor acts on each part of a complex number.
Expr operator*(Expr x, Expr y);
Expr operator/(Expr x, Expr y);
Expr operator%(Expr x, Expr y);
Expr operator~(Expr x);
Expr operator&(Expr x, Expr y);
Expr operator|(Expr x, Expr y);
Expr operator^(Expr x, Expr y);
Expr operator<<(Expr x, Expr count);
Expr operator>>(Expr x, Expr count);  // Shifts zeros in.
Expr operator==(Expr x, Expr y);
Expr operator!=(Expr x, Expr y);
Expr operator<(Expr x, Expr y);
Expr operator<=(Expr x, Expr y);
Expr operator>(Expr x, Expr y);
Expr operator>=(Expr x, Expr y);
Expr Max(Expr x, Expr y);
Expr Min(Expr x, Expr y);
Expr Where(Expr condition, Expr on_true, Expr on_false);

Expr Abs(Expr x);
Expr Sqrt(Expr x);
Expr Real(Expr x);
Expr Imag(Expr x);
Expr Conj(Expr x);
Expr MakeComplex(Expr real, Expr imag);
Expr Cast(Expr x, mlir::Type element);
Expr Bitcast(Expr x, mlir::Type element);

Expr Reshape(Expr x, llvm::ArrayRef<int64_t> shape);
Expr BroadcastTo(Expr x, llvm::ArrayRef<int64_t> shape);
Expr Transpose(Expr x, llvm::ArrayRef<int64_t> permutation);
Expr Reverse(Expr x, int64_t dimension);
Expr Slice(Expr x, int64_t dimension, int64_t start, int64_t limit, int64_t stride = 1);
Expr Concatenate(llvm::ArrayRef<Expr> pieces, int64_t dimension);
// Cuts a dimension to `size`, or extends it with zeros.
Expr Resize(Expr x, int64_t dimension, int64_t size);
// The slice of size 1 at a scalar `index`, and `x` with that slice replaced.
Expr At(Expr x, int64_t dimension, Expr index);
Expr Replace(Expr x, int64_t dimension, Expr index, Expr slice);

// [..., m, k] by [..., k, n].
Expr MatMul(Expr x, Expr y);  // Never through TF32: factorisations amplify the error.

// Reductions keep their dimensions, with size 1.
Expr Sum(Expr x, llvm::ArrayRef<int64_t> dimensions);
Expr Any(Expr x, llvm::ArrayRef<int64_t> dimensions);
Expr MaxOver(Expr x, llvm::ArrayRef<int64_t> dimensions, double initial);
Expr MinOver(Expr x, llvm::ArrayRef<int64_t> dimensions, double initial);

// Loops. The body assigns to the variables listed in `state`, and to no others from outside.
void While(llvm::ArrayRef<Expr*> state, llvm::function_ref<Expr()> condition,
           llvm::function_ref<void()> body);
// The index is an i32 scalar. With a count of zero the body is not even built.
void For(int64_t count, llvm::ArrayRef<Expr*> state, llvm::function_ref<void(Expr index)> body);

}  // namespace graphcc::hlo
