// At inference, a batch norm scales and shifts each feature by constants. Next to a product with
// constant weights, the scaling can be done to the weights once, and all shifts are one bias.
//
//   %y = (convolution(%x * %a, %w) + %b - %mean) * %scale + %offset
// becomes
//   %y = convolution(%x, %w * %a * %scale) + ((%b - %mean) * %scale + %offset)
//
// The steps may come in any order, with reshapes between them. After a transpose only scalars are
// followed. Nothing is folded that would make a weight subnormal or infinite, or could change the
// sign of a zero, and shared weights stay shared.

#include "hlo/transforms/fold_scales.h"

#include <cmath>
#include <cstring>
#include <optional>
#include <utility>
#include <vector>

#include "hlo/builder/builder.h"
#include "hlo/ir/dims.h"
#include "hlo/ir/ops.h"
#include "hlo/ir/types.h"
#include "hlo/literal/constants.h"
#include "hlo/literal/convert.h"
#include "hlo/literal/rearrange.h"
#include "llvm/ADT/STLExtras.h"

namespace graphcc::hlo {
namespace {

using mlir::Operation;
using mlir::Value;
using Numbers = std::vector<double>;

// Folding this much has left as much garbage, which is then worth a walk over the module.
constexpr int64_t kBytesBetweenReleases = int64_t{16} << 20;

// Programs round by adding a number this large and taking it away again.
constexpr double kRoundingShift = 1 << 14;

// The element at offset i of a tensor belongs to feature `i / stride % count`, whatever its shape.
// With a count of 1, all elements are treated alike.
struct Features {
  // If `dimensions` are not neighbours, they cannot be told apart.
  static Features Along(Value x, DimsRef dimensions) {
    if (dimensions.empty() || dimensions != DimsRef(Sequence(dimensions[0], dimensions.size()))) {
      return {};
    }
    return {Product(ShapeOf(x).drop_front(dimensions.back() + 1)),
            Product(SelectDimensions(ShapeOf(x), dimensions))};
  }

  // The dimensions of `shape` that number the features, if there are such.
  std::optional<Dims> DimensionsIn(DimsRef shape) const {
    Dims dimensions = llvm::filter_to_vector(Sequence(0, shape.size()), [&](int64_t d) {
      const int64_t step = Product(shape.drop_front(d + 1));
      return shape[d] > 1 && step >= stride && step < stride * count;
    });
    if (Product(SelectDimensions(shape, dimensions)) != count) return std::nullopt;
    if (count > 1 && Product(shape.drop_front(dimensions.back() + 1)) != stride)
      return std::nullopt;
    return dimensions;
  }

  int64_t stride = 1;
  int64_t count = 1;
};

// The features of a tensor beside a product, and where the weights have them.
struct Side {
  static Side Of(Features in_tensor, Features in_weights) {
    return in_tensor.count == in_weights.count ? Side{in_tensor, in_weights} : Side{};
  }

  Features in_tensor;
  Features in_weights;
};

struct Layer {
  mlir::OpOperand* data;
  mlir::OpOperand* weights;
  Side input;
  Side output;
};

Layer LayerOf(ConvolutionOp op) {
  const ConvDimensionNumbersAttr dims = op.getDimensionNumbers();
  return {&op.getLhsMutable(), &op.getRhsMutable(),
          Side::Of(Features::Along(op.getLhs(), dims.getInputFeatureDimension()),
                   Features::Along(op.getRhs(), dims.getKernelInputFeatureDimension())),
          Side::Of(Features::Along(op, dims.getOutputFeatureDimension()),
                   Features::Along(op.getRhs(), dims.getKernelOutputFeatureDimension()))};
}

Layer LayerOf(DotGeneralOp op) {
  const DotDimensionNumbersAttr dims = op.getDotDimensionNumbers();
  const Features lhs = Features::Along(op.getLhs(), dims.getLhsContractingDimensions());
  const Features rhs = Features::Along(op.getRhs(), dims.getRhsContractingDimensions());
  const auto output = [&](Value weights, DimsRef free, int64_t first) {
    return Side::Of(Features::Along(op, Sequence(first, free.size())),
                    Features::Along(weights, free));
  };
  if (op.getRhs().getDefiningOp<ConstantOp>()) {
    const Dims free = op.getRhsFreeDimensions();
    return {&op.getLhsMutable(), &op.getRhsMutable(), Side::Of(lhs, rhs),
            output(op.getRhs(), free, RankOf(op) - std::ssize(free))};
  }
  return {&op.getRhsMutable(), &op.getLhsMutable(), Side::Of(rhs, lhs),
          output(op.getLhs(), op.getLhsFreeDimensions(), dims.getLhsBatchingDimensions().size())};
}

// One number for each feature, if `x` is a constant that varies in no other way.
std::optional<Numbers> ReadPerFeature(Value x, Features features) {
  if (auto splat = mlir::dyn_cast_if_present<mlir::FloatAttr>(SplatValue(x))) {
    return Numbers(features.count, splat.getValueAsDouble());
  }
  auto broadcast = x.getDefiningOp<BroadcastInDimOp>();
  auto constant = (broadcast ? broadcast.getOperand() : x).getDefiningOp<ConstantOp>();
  const std::optional<Dims> dimensions = features.DimensionsIn(ShapeOf(x));
  if (!constant || !dimensions || features.count == 1) return std::nullopt;
  // FoldConstants spells small broadcasts out.
  const Dims places = broadcast ? Dims(broadcast.getBroadcastDimensions()) : Sequence(0, RankOf(x));
  Dims shape(RankOf(x), 1);
  for (auto [place, size] : llvm::zip_equal(places, ShapeOf(constant))) shape[place] = size;
  for (const int64_t d : *dimensions) shape[d] = ShapeOf(x)[d];
  if (Product(shape) > 1024 * features.count) return std::nullopt;
  const Literal all = BroadcastInDim(ReadConstant(constant), shape, places);
  Dims first_shape(shape.size(), 1);
  for (const int64_t d : *dimensions) first_shape[d] = shape[d];
  const Literal first = Slice(all, first_shape, Dims(shape.size()), Dims(shape.size(), 1));
  if (BroadcastInDim(first, shape, Sequence(0, shape.size())).bytes() != all.bytes()) {
    return std::nullopt;
  }
  Numbers numbers(features.count);
  const Literal wide = Convert(first, mlir::Float64Type::get(x.getContext()));
  std::memcpy(numbers.data(), wide.bytes().data(), wide.bytes().size());
  return numbers;
}

// y * scale + shift, for each feature.
class Affine {
 public:
  explicit Affine(int64_t count) : scale_(count, 1), shift_(count, 0) {}

  // Follows `op`, which reads the value so far as operand `side`. Returns whether it could.
  bool Follow(Operation* op, unsigned side, Features features) {
    if (!mlir::isa<AddOp, MulOp, SubtractOp>(op) && !(mlir::isa<DivOp>(op) && side == 0)) {
      return false;
    }
    const std::optional<Numbers> numbers = ReadPerFeature(op->getOperand(1 - side), features);
    if (!numbers || !llvm::all_of(*numbers, [](double c) { return std::isfinite(c); }))
      return false;
    const auto each = [&](auto step) {
      for (size_t i = 0; i < scale_.size(); ++i) step(i, (*numbers)[i % numbers->size()]);
    };
    if (mlir::isa<DivOp>(op) && llvm::is_contained(*numbers, 0)) return false;
    const auto rounds = [](double c) { return std::abs(c) >= kRoundingShift; };
    if (mlir::isa<AddOp, SubtractOp>(op) && llvm::any_of(*numbers, rounds)) return false;
    if (mlir::isa<DivOp>(op)) each([&](size_t i, double c) { Scale(i, 1 / c); });
    if (mlir::isa<MulOp>(op)) each([&](size_t i, double c) { Scale(i, c); });
    if (mlir::isa<AddOp>(op)) each([&](size_t i, double c) { Shift(i, c); });
    if (mlir::isa<SubtractOp>(op)) {
      each([&](size_t i, double c) {
        if (side == 1) Scale(i, -1);
        Shift(i, side == 1 ? c : -c);
      });
    }
    return true;
  }

  const Numbers& scale() const { return scale_; }
  const Numbers& shift() const { return shift_; }

  // A sum of products that is zero is +0, and so is its sum with a bias.
  bool MayGiveNegativeZero() const { return !negative_zeros_.empty(); }

 private:
  void Scale(size_t i, double factor) {
    scale_[i] *= factor;
    shift_[i] *= factor;
    if (factor <= 0) negative_zeros_.insert(i);
  }

  void Shift(size_t i, double term) {
    shift_[i] += term;
    if (term != 0 || !std::signbit(term)) negative_zeros_.erase(i);
  }

  Numbers scale_;
  Numbers shift_;
  llvm::DenseSet<size_t> negative_zeros_;
};

// Fails if a product is too small or too large for T.
template <typename T>
std::optional<Literal> Multiply(const Literal& x, Features features, const Numbers& factors) {
  MutableLiteral result(x);
  T* element = reinterpret_cast<T*>(result.bytes().data());
  bool fits = true;
  for (const T* end = element + x.num_elements(); element != end;) {
    for (const double factor : factors) {
      for (const T* run_end = element + features.stride; element != run_end; ++element) {
        const T product = static_cast<T>(*element * factor);
        fits &=
            std::isnormal(product) || product == *element || factor == 0 || std::isnan(*element);
        *element = product;
      }
    }
  }
  return fits ? std::optional(std::move(result).Finish()) : std::nullopt;
}

class Folder {
 public:
  explicit Folder(mlir::ModuleOp module) : module_(module) {}

  void Fold(const Layer& layer) {
    const Value result = layer.data->getOwner()->getResult(0);
    const mlir::Type element = ElementTypeOf(result);
    const Value weights = layer.weights->get();
    auto constant = weights.getDefiningOp<ConstantOp>();
    if (!constant || (!element.isF32() && !element.isF64())) return;
    if (ElementTypeOf(weights) != element || ElementTypeOf(layer.data->get()) != element) return;
    if (CountElements(weights) == 0 || CountElements(result) == 0) return;
    while (FoldInput(layer)) continue;
    FoldOutput(layer, result);
  }

 private:
  bool FoldInput(const Layer& layer) {
    Operation* step = layer.data->get().getDefiningOp();
    if (!mlir::isa_and_present<DivOp, MulOp>(step) || !step->hasOneUse()) return false;
    Affine affine(layer.input.in_tensor.count);
    if (!affine.Follow(step, 0, layer.input.in_tensor)) return false;
    if (!ScaleWeights(*layer.weights, layer.input.in_weights, affine.scale())) return false;
    layer.data->set(step->getOperand(0));
    step->erase();
    return true;
  }

  void FoldOutput(const Layer& layer, Value result) {
    Features features = layer.output.in_tensor;
    Affine affine(features.count);
    Affine folded = affine;
    std::vector<mlir::OpOperand*> steps;
    size_t folded_steps = 0;
    for (Value x = result; x.hasOneUse(); x = x.user_begin()->getResult(0)) {
      mlir::OpOperand& use = *x.use_begin();
      Operation* op = use.getOwner();
      if (mlir::isa<TransposeOp>(op)) features = {};
      if (mlir::isa<ReshapeOp, TransposeOp>(op)) continue;
      if (!affine.Follow(op, use.getOperandNumber(), features)) break;
      steps.push_back(&use);
      if (affine.MayGiveNegativeZero()) continue;
      folded = affine;
      folded_steps = steps.size();
    }
    steps.resize(folded_steps);
    if (steps.empty() || (steps.size() == 1 && mlir::isa<AddOp>(steps[0]->getOwner()))) return;

    const Literal bias = Convert(AsLiteral(folded.shift()), ElementTypeOf(result));
    const auto is_finite = [&](double term) { return std::isfinite(static_cast<float>(term)); };
    if (!llvm::all_of(folded.shift(), is_finite)) return;
    if (!ScaleWeights(*layer.weights, layer.output.in_weights, folded.scale())) return;
    for (mlir::OpOperand* use : steps) {
      Operation* op = use->getOwner();
      op->getResult(0).replaceAllUsesWith(use->get());
      op->erase();
    }
    if (llvm::any_of(folded.shift(), [](double term) { return term != 0; })) {
      AddBias(result, layer.output.in_tensor, bias);
    }
  }

  Literal AsLiteral(const Numbers& numbers) const {
    const auto type = mlir::RankedTensorType::get(std::ssize(numbers),
                                                  mlir::Float64Type::get(module_->getContext()));
    return Literal::Copy(
        type, {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(double)});
  }

  static void AddBias(Value result, Features features, const Literal& bias) {
    HloBuilder b(result.getLoc());
    b.setInsertionPointAfterValue(result);
    const Dims dimensions = *features.DimensionsIn(ShapeOf(result));
    const Literal shaped =
        bias.WithType(bias.type().clone(SelectDimensions(ShapeOf(result), dimensions)));
    const Value sum = b.Add(
        result, b.Broadcast(CreateConstant(b, b.getLoc(), shaped), ShapeOf(result), dimensions));
    result.replaceAllUsesExcept(sum, sum.getDefiningOp());
  }

  bool ScaleWeights(mlir::OpOperand& weights, Features features, const Numbers& factors) {
    if (llvm::all_of(factors, [](double factor) { return factor == 1; })) return true;
    auto constant = weights.get().getDefiningOp<ConstantOp>();
    if (!constant->hasOneUse() || IsSplat(constant)) return false;
    const auto multiply = ElementTypeOf(constant).isF32() ? Multiply<float> : Multiply<double>;
    const std::optional<Literal> scaled = multiply(ReadConstant(constant), features, factors);
    if (!scaled) return false;
    mlir::OpBuilder b(constant);
    weights.set(CreateConstant(b, constant.getLoc(), *scaled));
    constant.erase();
    bytes_since_release_ += ByteSize(scaled->type());
    if (bytes_since_release_ >= kBytesBetweenReleases) {
      ReleaseUnusedBlobs(module_);
      bytes_since_release_ = 0;
    }
    return true;
  }

  mlir::ModuleOp module_;
  int64_t bytes_since_release_ = 0;
};

}  // namespace

mlir::LogicalResult FoldScales(mlir::ModuleOp module) {
  std::vector<Layer> layers;
  module.walk([&](ConvolutionOp op) { layers.push_back(LayerOf(op)); });
  module.walk([&](DotGeneralOp op) { layers.push_back(LayerOf(op)); });
  Folder folder(module);
  for (const Layer& layer : layers) folder.Fold(layer);
  return mlir::success();
}

}  // namespace graphcc::hlo
