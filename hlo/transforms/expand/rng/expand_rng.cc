// Spells out random number generators in integer arithmetic, which every backend can fuse.
//
//   %state, %bits = stablehlo.rng_bit_generator %seed, algorithm = THREE_FRY
// becomes
//   %bits = threefry(%seed[0], %seed[1] + iota), and %state = [%seed[0], %seed[1] + count]
//
// `stablehlo.rng` has no state, and neither has a compiled model. Its seed is the op's position in
// the model, mixed with the trip counts of the loops around it: ops and iterations draw different
// numbers, but every call of the model draws the same ones. Runs after inlining, for that reason.

#include "hlo/transforms/expand/rng/expand_rng.h"

#include <cmath>
#include <numbers>

#include "hlo/ir/ops.h"
#include "hlo/transforms/expand/expr/expand_each.h"
#include "hlo/transforms/expand/expr/expr.h"
#include "hlo/transforms/expand/math/primitives.h"
#include "hlo/transforms/expand/rng/generators.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace graphcc::hlo {
namespace {

using Values = HloBuilder::Values;

constexpr llvm::StringRef kThreefryTargets[] = {"cu_threefry2x32", "cu_threefry2x32_ffi"};

mlir::Type Unsigned(mlir::Builder& b, int64_t width) {
  return b.getIntegerType(width, /*isSigned=*/false);
}

// The state is {key, counter}, or for Philox also {key, low counter, high counter}.
Values ExpandBitGenerator(HloBuilder& b, RngBitGeneratorOp op) {
  const Expr given(b, op.getInitialState());
  const int64_t per_word = 64 / BitWidth(given.element());
  const int64_t words = given.size(0) / per_word;
  const Expr state = Bitcast(per_word == 1 ? given : Reshape(given, {words, per_word}),  //
                             Unsigned(b, 64));
  const auto word = [&](int64_t i) { return Reshape(Slice(state, 0, i, i + 1), {}); };
  const Expr key = word(0);
  const Expr low = word(1);
  const Expr high = words == 3 ? word(2) : key;

  const mlir::RankedTensorType type = TensorTypeOf(op.getOutput());
  const int64_t width = BitWidth(type.getElementType());
  const int drawn_width = width == 64 ? 64 : 32;
  const auto [bits, blocks] = op.getRngAlgorithm() == RngAlgorithm::THREE_FRY
                                  ? rng::DrawThreefry(key, low, type.getShape(), drawn_width)
                                  : rng::DrawPhilox(key, low, high, type.getShape(), drawn_width);

  const Expr next_low = low + low.With(b.IntLike(low.value(), blocks));
  llvm::SmallVector<Expr> next = {key, next_low, high + Cast(next_low < low, high.element())};
  next.truncate(words);
  for (Expr& part : next) part = Reshape(part, {1});
  return {Reshape(Bitcast(Concatenate(next, 0), given.element()), given.shape()).value(),
          Bitcast(Cast(bits, Unsigned(b, width)), type.getElementType()).value()};
}

// The operands are the key's halves and the counter's. Old exports may add a length.
Expansion ExpandThreefryCall(HloBuilder& b, CustomCallOp op) {
  const auto is_like_first = [&](mlir::Type type) { return type == op.getOperand(0).getType(); };
  if (op.getNumOperands() < 4 || op.getNumResults() != 2 ||
      ElementTypeOf(op.getOperand(0)) != Unsigned(b, 32) ||
      !llvm::all_of(op.getOperands().take_front(4).getTypes(), is_like_first) ||
      !llvm::all_of(op.getResultTypes(), is_like_first)) {
    return op.emitError() << "@" << op.getCallTargetName()
                          << " needs four operands and two results, all ui32 and of one shape";
  }
  const auto operand = [&](int i) { return Expr(b, op.getOperand(i)); };
  const auto [low, high] = rng::SplitHalves(
      rng::JoinHalves(rng::Threefry({operand(0), operand(1)}, {operand(2), operand(3)})));
  return Values{low.value(), high.value()};
}

// Appends the number of finished iterations to the state of `loop`.
void AddTripCount(WhileOp loop) {
  HloBuilder b(loop);
  Values state = loop.getOperands();
  state.push_back(b.IntScalar(Unsigned(b, 64), 0));
  auto counted = b.create<WhileOp>(mlir::ValueRange(state).getTypes(), state);
  counted.getCond().takeBody(loop.getCond());
  counted.getBody().takeBody(loop.getBody());
  counted.getCond().addArgument(state.back().getType(), loop.getLoc());
  const mlir::Value trips = counted.getBody().addArgument(state.back().getType(), loop.getLoc());
  mlir::Operation* yield = counted.getBody().front().getTerminator();
  b.setInsertionPoint(yield);
  yield->insertOperands(yield->getNumOperands(), b.Add(trips, b.IntLike(trips, 1)));
  loop->replaceAllUsesWith(counted.getResults().drop_back());
  loop.erase();
}

void CountTripsAroundRngOps(mlir::ModuleOp module) {
  llvm::SetVector<WhileOp> loops;
  module.walk([&](RngOp op) {
    auto loop = op->getParentOfType<WhileOp>();
    while (loop && loops.insert(loop)) loop = loop->getParentOfType<WhileOp>();
  });
  llvm::for_each(loops, AddTripCount);
}

Expr KeyOf(HloBuilder& b, RngOp op, int64_t position) {
  Expr key(b, b.IntScalar(Unsigned(b, 64), position));
  for (mlir::Region* region = op->getParentRegion(); region; region = region->getParentRegion()) {
    if (!mlir::isa<WhileOp>(region->getParentOp())) continue;
    const Expr trips(b, region->getArguments().back());
    key = rng::DrawThreefry(key, trips, {}, 64).bits;
  }
  return key;
}

// Uniform in [0, 1), from the top bits of ui64 words.
Expr UnitInterval(Expr words, mlir::FloatType type) {
  const int digits = type.getFPMantissaWidth();
  return Cast(words >> (64 - digits), type) * std::ldexp(1, -digits);
}

Values ExpandDistribution(HloBuilder& b, RngOp op, int64_t position) {
  const Expr key = KeyOf(b, op, position);
  const auto draw = [&](int stream) {
    return rng::DrawThreefry(key, FullLike(key, std::ldexp(stream, 62)), op.getType().getShape(),
                             64)
        .bits;
  };
  const mlir::Type element = op.getType().getElementType();
  const Expr first(b, op.getA());
  const Expr second(b, op.getB());
  if (!IsFloat(element)) {
    const Expr start = Cast(first, key.element());
    return {Cast(start + draw(0) % Max(Cast(second, key.element()) - start, 1), element).value()};
  }
  const mlir::FloatType wide = element.isF64() ? b.getF64Type() : b.getF32Type();
  const Expr u = UnitInterval(draw(0), wide);
  if (op.getRngDistribution() == RngDistribution::UNIFORM) {
    const Expr x = Cast(Cast(first, wide) * (1 - u) + Cast(second, wide) * u, element);
    return {Where((x >= second) | (x < first), first, x).value()};  // Rounding may leave [a, b).
  }
  // The Box-Muller transform.
  const Expr radius = Sqrt(-2 * math::Log(1 - u));
  const Expr angle = 2 * std::numbers::pi * UnitInterval(draw(1), wide);
  const Expr normal = radius * math::Cos(angle);
  return {Cast(Cast(first, wide) + Cast(second, wide) * normal, element).value()};
}

bool IsRandom(mlir::Operation* op) {
  auto call = mlir::dyn_cast<CustomCallOp>(op);
  return call ? llvm::is_contained(kThreefryTargets, call.getCallTargetName())
              : mlir::isa<RngOp, RngBitGeneratorOp>(op);
}

}  // namespace

llvm::ArrayRef<llvm::StringRef> RngCallTargets() { return kThreefryTargets; }

mlir::LogicalResult ExpandRng(mlir::ModuleOp module) {
  CountTripsAroundRngOps(module);
  int64_t position = 0;
  return ExpandEach(module, IsRandom, [&](HloBuilder& b, mlir::Operation* op) -> Expansion {
    if (auto call = mlir::dyn_cast<CustomCallOp>(op)) return ExpandThreefryCall(b, call);
    if (auto rng = mlir::dyn_cast<RngOp>(op)) return ExpandDistribution(b, rng, position++);
    return ExpandBitGenerator(b, mlir::cast<RngBitGeneratorOp>(op));
  });
}

}  // namespace graphcc::hlo
