// The fused LSTM and GRU cells. Their weights are [input feature, then state feature; gate
// feature].

#include <array>

#include "compiler/frontends/lowering/activations.h"
#include "compiler/frontends/tensorflow/lowering/networks/families.h"
#include "compiler/frontends/tensorflow/lowering/networks/formulas.h"

namespace graphcc::tf::networks {
namespace {

using lowering::Sigmoid;
using lowering::Tanh;

// `x` times the rows of `weights` from `first` on.
Expr Project(Expr x, Expr weights, int64_t first) {
  const int64_t last = std::ssize(x.shape()) - 1;
  const Expr rows = Slice(weights, 0, first, first + x.size(last));
  return x.With(x.builder().DotGeneral(x.value(), rows.value(), {}, {}, last, int64_t{0}));
}

Expr PerUnit(const Site& site, size_t input) {
  const Expr vector = WideInput(site, input);
  return Reshape(vector, {1, vector.size(0)});
}

// An LSTM's inputs, counted from `x`.
enum LstmInput { kX, kCell, kHidden, kWeights, kInputPeek, kForgetPeek, kOutputPeek, kBias };
// Its outputs, of which these two are the state.
using LstmOutputs = std::array<Expr, 7>;
constexpr size_t kNextCell = 1;
constexpr size_t kNextHidden = 6;

struct Lstm {
  mlir::LogicalResult Check(int64_t rank) const {
    if (failed(site.CheckRank(first + kX, rank, rank)) ||
        failed(site.CheckRank(first + kCell, 2, 2))) {
      return mlir::failure();
    }
    const Ints x = ShapeOf(site.inputs[first + kX]);
    const int64_t units = ShapeOf(site.inputs[first + kCell])[1];
    return mlir::success(
        succeeded(site.CheckInputShapes({first + kCell, first + kHidden}, {x[rank - 2], units})) &&
        succeeded(site.CheckInputShape(first + kWeights, {x.back() + units, 4 * units})) &&
        succeeded(site.CheckInputShape(first + kBias, 4 * units)) &&
        succeeded(site.CheckInputShapes(
            {first + kInputPeek, first + kForgetPeek, first + kOutputPeek}, units)) &&
        succeeded(site.CheckShape(hlo::Join(x.drop_back(), Dims{4 * units}))));
  }

  Expr Input(LstmInput input) const { return WideInput(site, first + input); }

  // The input's share of the gates, for all steps at once.
  Expr ProjectInput() const { return Project(Input(kX), Input(kWeights), 0); }

  LstmOutputs Step(Expr projected, Expr cell, Expr hidden) const {
    const int64_t units = cell.size(1);
    const Expr weights = Input(kWeights);
    const Expr gates = projected + Project(hidden, weights, weights.size(0) - units) +
                       PerUnit(site, first + kBias);
    const auto gate = [&](int64_t i) { return Slice(gates, 1, i * units, (i + 1) * units); };
    const auto peek = [&](Expr sum, LstmInput input, Expr state) {
      return site.Flag("use_peephole") ? sum + state * PerUnit(site, first + input) : sum;
    };
    const bool is_v2 = site.op.ends_with("V2");
    const Expr forget_sum = is_v2 ? gate(1) : gate(2) + site.Float("forget_bias", 1);
    const Expr input = Sigmoid(peek(gate(0), kInputPeek, cell));
    const Expr forget = Sigmoid(peek(forget_sum, kForgetPeek, cell));
    const Expr candidate = Tanh(gate(is_v2 ? 2 : 1));
    cell = candidate * input + cell * forget;
    if (const double clip = site.Float("cell_clip", is_v2 ? 0 : 3); clip > 0) {
      cell = Clamp(cell, -clip, clip);
    }
    const Expr output = Sigmoid(peek(gate(3), kOutputPeek, cell));
    const Expr squashed = Tanh(cell);
    return {input, cell, forget, output, candidate, squashed, squashed * output};
  }

  const Site& site;
  size_t first;
};

Values AllLikeInput(const Site& site, llvm::ArrayRef<Expr> results) {
  return llvm::map_to_vector(results, [&](Expr result) { return LikeInput(site, result); });
}

Lowered LowerLstmCell(const Site& site) {
  const Lstm lstm = {site, 0};
  if (failed(lstm.Check(2))) return mlir::failure();
  return AllLikeInput(site, lstm.Step(lstm.ProjectInput(), lstm.Input(kCell), lstm.Input(kHidden)));
}

// Input 0 is the number of steps to take. The results of any later ones are zero.
Lowered LowerLstm(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const Lstm lstm = {site, 1};
  if (failed(site.CheckInputShape(0, {})) || failed(lstm.Check(3))) return mlir::failure();
  const Expr projected = lstm.ProjectInput();
  const Expr initial = lstm.Input(kCell);
  const mlir::Type element = ElementTypeOf(site.inputs[1]);
  const Dims shape = hlo::Join(Dims{projected.size(0)}, initial.shape());
  Values state(LstmOutputs().size(), Full(b, shape, element, 0).value());
  if (hlo::Product(shape) == 0) return state;

  state.append({initial.value(), lstm.Input(kHidden).value()});
  const Expr steps = Min(Cast(InputExpr(site, 0), b.getI64Type()), shape[0]);
  state = b.For(steps.value(), state, [&](Value index, mlir::ValueRange before) {
    const Expr now = Reshape(At(projected, 0, {b, index}), projected.shape().drop_front());
    const LstmOutputs outputs = lstm.Step(now, {b, before.drop_back().back()}, {b, before.back()});
    Values after;
    for (auto [output, history] : llvm::zip(outputs, before)) {
      const Expr row = Reshape(Cast(output, element), hlo::KeptShape(shape, 0));
      after.push_back(b.DynamicUpdateSliceInDim(history, row.value(), 0, index));
    }
    after.append({outputs[kNextCell].value(), outputs[kNextHidden].value()});
    return after;
  });
  state.pop_back_n(2);
  return state;
}

// The inputs are x, the state, the gates' weights, the candidate's, and then their biases.
Lowered LowerGruCell(const Site& site) {
  if (failed(site.CheckRank(0, 2, 2)) || failed(site.CheckRank(1, 2, 2))) return mlir::failure();
  const Expr x = WideInput(site, 0);
  const Expr hidden = WideInput(site, 1);
  const int64_t units = hidden.size(1);
  const int64_t rows = x.size(1) + units;
  if (failed(site.CheckInputShape(1, {x.size(0), units})) ||
      failed(site.CheckInputShape(2, {rows, 2 * units})) ||
      failed(site.CheckInputShape(3, {rows, units})) ||
      failed(site.CheckInputShape(4, 2 * units)) || failed(site.CheckInputShape(5, units))) {
    return mlir::failure();
  }
  const auto affine = [&](Expr state, size_t weights) {
    return Project(hlo::Concatenate({x, state}, 1), WideInput(site, weights), 0) +
           PerUnit(site, weights + 2);
  };
  const Expr gates = Sigmoid(affine(hidden, 2));
  const Expr reset = Slice(gates, 1, 0, units);
  const Expr update = Slice(gates, 1, units, 2 * units);
  const Expr candidate = Tanh(affine(hidden * reset, 3));
  return AllLikeInput(site, {reset, update, candidate, update * (hidden - candidate) + candidate});
}

constexpr llvm::StringLiteral kLstmOutputs = "i cs f o ci co h";

constexpr Lowering kLowerings[] = {
    {"BlockLSTM", "iffffffff", LowerLstm, kLstmOutputs},
    {"BlockLSTMV2", "iffffffff", LowerLstm, kLstmOutputs},
    {"GRUBlockCell", "ffffff", LowerGruCell, "r u c h"},
    {"LSTMBlockCell", "ffffffff", LowerLstmCell, kLstmOutputs},
};

}  // namespace

llvm::ArrayRef<Lowering> RecurrentLowerings() { return kLowerings; }

}  // namespace graphcc::tf::networks
