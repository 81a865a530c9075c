// Attention, as a dot, a softmax and a dot, and LinearAttention, as a loop over tokens.
//
// Query heads that share a key head become more rows of one dot, so no key or value is copied.

#include <cmath>

#include "compiler/frontends/onnx/lowering/formulas.h"
#include "compiler/frontends/onnx/lowering/table.h"
#include "hlo/builder/broadcast.h"
#include "hlo/builder/normalization.h"
#include "hlo/ir/types.h"
#include "hlo/transforms/expand/expr/expr.h"

namespace graphcc::onnx {
namespace {

// An input as [batch, head, token, feature]. With rank 3, its `heads` lie side by side.
FailureOr<Expr> SplitHeads(const Site& site, size_t input, llvm::StringRef heads) {
  const Expr x(site.b, site.inputs[input]);
  if (RankOf(x.value()) == 4) return x;
  const int64_t count = site.Int(heads);
  if (count < 1 || count > x.size(2) || x.size(2) % count != 0) {
    return site.Error() << "cannot divide the " << x.size(2) << " features of "
                        << site.InputName(input) << " by " << heads << " = " << count;
  }
  return Transpose(Reshape(x, {x.size(0), x.size(1), count, x.size(2) / count}), {0, 2, 1, 3});
}

Expr MergeHeads(Expr x) {
  return Reshape(Transpose(x, {0, 2, 1, 3}), {x.size(0), x.size(2), x.size(1) * x.size(3)});
}

struct Operands {
  Expr q, k, v;
};

// Inputs 0 to 2. `value_heads` names the attribute that counts the heads of the last.
FailureOr<Operands> ReadOperands(const Site& site, llvm::StringRef value_heads) {
  const int64_t rank = RankOf(site.inputs[0]);
  if (failed(site.CheckRank(0, 3, 4)) || failed(site.CheckRank(1, rank, rank)) ||
      failed(site.CheckRank(2, rank, rank))) {
    return mlir::failure();
  }
  const FailureOr<Expr> q = SplitHeads(site, 0, "q_num_heads");
  const FailureOr<Expr> k = SplitHeads(site, 1, "kv_num_heads");
  const FailureOr<Expr> v = SplitHeads(site, 2, value_heads);
  if (failed(q) || failed(k) || failed(v)) return mlir::failure();
  const bool heads_agree =
      k->size(1) > 0 && q->size(1) % k->size(1) == 0 &&
      (value_heads == "kv_num_heads" ? v->size(1) == k->size(1)
                                     : q->size(1) == k->size(1) && v->size(1) % k->size(1) == 0);
  if (heads_agree && q->size(0) == k->size(0) && q->size(3) == k->size(3) &&
      v->size(0) == k->size(0) && v->size(2) == k->size(2)) {
    return Operands{*q, *k, *v};
  }
  return site.Error() << "has queries " << FormatInts(q->shape()) << ", keys "
                      << FormatInts(k->shape()) << " and values " << FormatInts(v->shape())
                      << " as [batch, head, token, feature], which do not agree";
}

// [batch, head, row, k] by [batch, fewer heads, ...], whose dimension `contracted` is the k.
Expr GroupedDot(Expr lhs, Expr rhs, int64_t contracted) {
  const int64_t rows = lhs.size(1) / rhs.size(1) * lhs.size(2);
  const Expr grouped = Reshape(lhs, {lhs.size(0), rhs.size(1), rows, lhs.size(3)});
  const Expr product = lhs.With(lhs.builder().DotGeneral(
      grouped.value(), Cast(rhs, lhs.element()).value(), {0, 1}, {0, 1}, 3, contracted));
  return Reshape(product, {lhs.size(0), lhs.size(1), lhs.size(2), product.size(3)});
}

enum AttentionInput : uint8_t { kMask = 3, kPastKey, kPastValue, kKeyCounts };

mlir::LogicalResult PrependPast(const Site& site, Operands& operands) {
  if (!site.Input(kPastKey) && !site.Input(kPastValue)) return mlir::success();
  if (!site.Input(kPastKey) || !site.Input(kPastValue) || site.Input(kKeyCounts)) {
    return site.Error() << "needs past_key and past_value together, and without nonpad_kv_seqlen";
  }
  if (failed(site.CheckRank(kPastKey, 4, 4))) return mlir::failure();
  const int64_t past = ShapeOf(site.inputs[kPastKey])[2];
  for (auto [input, x] : {std::pair(kPastKey, &operands.k), std::pair(kPastValue, &operands.v)}) {
    if (failed(site.CheckInputShape(input, {x->size(0), x->size(1), past, x->size(3)})) ||
        failed(site.CheckShape({x->size(0), x->size(1), past + x->size(2), x->size(3)}))) {
      return mlir::failure();
    }
    *x = hlo::Concatenate({x->With(site.inputs[input]), *x}, 2);
  }
  return mlir::success();
}

// attn_mask as a term to add to `scores`, of rank 4.
FailureOr<Expr> MaskTerm(const Site& site, Expr scores) {
  hlo::HloBuilder& b = site.b;
  if (failed(site.CheckRank(kMask, 0, 4))) return mlir::failure();
  Expr mask(b, site.inputs[kMask]);
  mask = hlo::IsBoolean(mask.element()) ? Where(mask, Full(b, {}, scores.element(), 0), -INFINITY)
                                        : Cast(mask, scores.element());
  const bool stretches = mask.shape().empty() || (site.opset < 24 && mask.shape().back() == 1);
  mask = Reshape(mask, hlo::Join(Dims(4 - mask.shape().size(), 1), mask.shape()));
  if (mask.size(3) > scores.size(3) ||
      !hlo::BroadcastsTo(mask.shape().drop_back(), scores.shape().drop_back())) {
    return site.Error() << "cannot broadcast the mask "
                        << hlo::FormatType(site.inputs[kMask].getType()) << " to the scores "
                        << FormatInts(scores.shape());
  }
  if (stretches) return mask;
  return mask.With(b.Pad(mask.value(), b.Scalar(mask.element(), -INFINITY), Dims(4, 0),
                         {0, 0, 0, scores.size(3) - mask.size(3)}));
}

// What is added to the scores, in the smallest shape that broadcasts to them. It is a plain number
// if there is nothing to add.
FailureOr<Expr> Bias(const Site& site, Expr scores) {
  FailureOr<Expr> bias = site.Input(kMask) ? MaskTerm(site, scores) : Expr(0);
  if (failed(bias) || failed(site.CheckInputShape(kKeyCounts, scores.size(0)))) {
    return mlir::failure();
  }
  const auto allow = [&](Expr is_allowed) {
    const Expr term = Where(is_allowed, Full(site.b, {}, scores.element(), 0), -INFINITY);
    bias = bias->is_number() ? term : *bias + term;
  };
  const Expr key = Cast(Indices(scores, 3), site.b.getI64Type());
  Expr query = Cast(Indices(scores, 2), site.b.getI64Type());
  if (site.Input(kPastKey)) query = query + ShapeOf(site.inputs[kPastKey])[2];
  if (site.Input(kKeyCounts)) {
    const Expr counts = Reshape(key.With(site.inputs[kKeyCounts]), {scores.size(0), 1, 1, 1});
    allow(key < counts);
    query = query + (counts - scores.size(2));
  }
  const int64_t left = site.Int("left_window_size", -1);
  const int64_t right = site.Int("right_window_size", -1);
  if (std::min(left, right) < -1) {
    return site.Error() << "needs window sizes of at least -1, but has "
                        << FormatInts({left, right});
  }
  if (site.Flag("is_causal")) allow(key <= query);
  if (left >= 0) allow(query - key <= left);
  if (right >= 0) allow(key - query <= right);
  return bias;
}

Lowered LowerAttention(const Site& site) {
  hlo::HloBuilder& b = site.b;
  FailureOr<Operands> operands = ReadOperands(site, "kv_num_heads");
  const FailureOr<mlir::Type> precision = site.ElementType("softmax_precision", b.getF32Type());
  if (failed(operands) || failed(precision) || failed(PrependPast(site, *operands))) {
    return mlir::failure();
  }
  const auto [q, k, v] = *operands;
  const int64_t stage = site.Int("qk_matmul_output_mode");
  if (stage < 0 || stage > 3)
    return site.Error() << "has the unknown qk_matmul_output_mode " << stage;
  if (failed(site.CheckShape({q.size(0), q.size(1), q.size(2), std::max(k.size(2), v.size(3))}))) {
    return mlir::failure();
  }

  const double scale = site.Float("scale", 1 / std::sqrt(static_cast<double>(q.size(3))));
  const Expr scores = GroupedDot(Widened(q), k, 3) * scale;
  const double cap = site.Float("softcap");
  const Expr capped = cap > 0 ? Apply<hlo::TanhOp>(scores / cap) * cap : scores;
  const FailureOr<Expr> bias = Bias(site, scores);
  if (failed(bias)) return mlir::failure();
  const Expr biased = bias->is_number() ? capped : capped + *bias;
  const Expr logits = precision->isF64() ? Cast(biased, *precision) : biased;
  const Expr weights = Cast(q.With(hlo::Softmax(b, logits.value(), 3)), scores.element());

  // A query that may see no key gives zeros. Causality alone always leaves it one.
  const bool may_see_nothing =
      site.Input(kMask) || site.Input(kKeyCounts) || site.Int("left_window_size", -1) >= 0;
  const auto guard = [&](Expr rows) {
    return may_see_nothing ? Where(MaxOver(*bias, 3, -INFINITY) == -INFINITY, 0, rows) : rows;
  };
  const Expr y = Cast(guard(GroupedDot(weights, v, 2)), q.element());
  const Expr stages[] = {scores, capped, biased, guard(weights)};
  return Values{(RankOf(site.inputs[0]) == 3 ? MergeHeads(y) : y).value(), k.value(), v.value(),
                Cast(stages[stage], q.element()).value()};
}

enum LinearAttentionInput : uint8_t { kPastState = 3, kDecay, kBeta };

// A gate of LinearAttention as f32 [batch, head, token, feature], with one of two `layouts` of
// heads and features. It is a plain number if the update rule has none.
FailureOr<Expr> ReadGate(const Site& site, size_t input, bool is_needed,
                         llvm::ArrayRef<Dims> layouts) {
  if (is_needed != (site.Input(input) != nullptr)) {
    return site.Error() << (is_needed ? "needs " : "has no use for ") << site.InputName(input)
                        << " with update_rule = '" << site.String("update_rule") << "'";
  }
  if (!is_needed) return Expr(1);
  const Ints tokens = ShapeOf(site.inputs[0]).take_front(2);
  const auto packed = [&](const Dims& layout) {
    return hlo::Join(tokens, Dims{hlo::Product(layout)});
  };
  const Dims& layout =
      ShapeOf(site.inputs[input]) == Ints(packed(layouts[1])) ? layouts[1] : layouts[0];
  if (failed(site.CheckInputShape(input, packed(layout)))) return mlir::failure();
  return Transpose(Reshape(WideInput(site, input), hlo::Join(tokens, layout)), {0, 2, 1, 3});
}

// Repeats each head in place, until there are `heads`.
Expr RepeatHeads(Expr x, int64_t heads) {
  if (x.size(1) >= heads) return x;
  const Dims copies = {x.size(0), x.size(1), heads / x.size(1), x.size(2), x.size(3)};
  return Reshape(x.With(x.builder().Broadcast(x.value(), copies, {0, 1, 3, 4})),
                 {x.size(0), heads, x.size(2), x.size(3)});
}

Lowered LowerLinearAttention(const Site& site) {
  hlo::HloBuilder& b = site.b;
  const auto rule = site.Choice("update_rule", {"linear", "gated", "delta", "gated_delta"});
  if (failed(rule) || failed(site.CheckRank(0, 3, 3))) return mlir::failure();
  const auto operands =
      ReadOperands(site, site.Flag("v_num_heads") ? "v_num_heads" : "kv_num_heads");
  if (failed(operands)) return mlir::failure();
  const Expr v = Cast(operands->v, b.getF32Type());
  const int64_t batch = v.size(0), heads = v.size(1), tokens = v.size(2),
                width = operands->k.size(3);
  if (operands->q.size(2) != tokens) {
    return site.Error() << "has " << operands->q.size(2) << " queries, but " << tokens << " keys";
  }
  const Dims state_shape = {batch, heads, width, v.size(3)};
  if (failed(site.CheckShape(hlo::Join(state_shape, Dims{tokens, operands->q.size(1)}))) ||
      failed(site.CheckInputShape(kPastState, state_shape))) {
    return mlir::failure();
  }
  const FailureOr<Expr> decay =
      ReadGate(site, kDecay, *rule % 2 == 1, {{heads, width}, {heads, 1}});
  const FailureOr<Expr> beta = ReadGate(site, kBeta, *rule >= 2, {{heads, 1}, {1, 1}});
  if (failed(decay) || failed(beta)) return mlir::failure();

  const Expr q = RepeatHeads(Cast(operands->q, v.element()), heads);
  const Expr k = RepeatHeads(Cast(operands->k, v.element()), heads);
  const Value past = site.Input(kPastState);
  Expr state = past ? Cast(v.With(past), v.element()) : Full(b, state_shape, v.element(), 0);
  Expr y = Full(b, {batch, q.size(1), tokens, v.size(3)}, v.element(), 0);
  const int64_t snapshots = site.WantsOutput(2) ? tokens : 0;
  Expr states = Full(b, {batch, snapshots, heads, width, v.size(3)}, v.element(), 0);
  hlo::For(tokens, {&state, &y, &states}, [&](Expr t) {
    const auto column = [&](Expr x) { return Transpose(At(x, 2, t), {0, 1, 3, 2}); };
    if (!decay->is_number()) state = state * hlo::math::Exp(column(*decay));
    Expr update = At(v, 2, t);
    if (!beta->is_number()) update = At(*beta, 2, t) * (update - Sum(state * column(k), 2));
    state = state + column(k) * update;
    y = Replace(y, 2, t, GroupedDot(At(q, 2, t), state, 2));
    if (snapshots > 0)
      states = Replace(states, 1, t, Reshape(state, {batch, 1, heads, width, v.size(3)}));
  });
  const double scale = site.Float("scale") != 0 ? site.Float("scale") : 1 / std::sqrt(width);
  const mlir::Type stored = ElementTypeOf(past ? past : site.inputs[0]);
  return Values{Cast(MergeHeads(y * scale), operands->q.element()).value(),
                Cast(state, stored).value(), Cast(states, stored).value()};
}

constexpr Lowering kLowerings[] = {
    {"Attention", LowerAttention},
    {"LinearAttention", LowerLinearAttention},
};

}  // namespace

llvm::ArrayRef<Lowering> AttentionLowerings() { return kLowerings; }

}  // namespace graphcc::onnx
