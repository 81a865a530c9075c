// Ops that make, pass on or call, and compute nothing.

#include "compiler/frontends/tensorflow/lowering/compounds.h"
#include "compiler/frontends/tensorflow/lowering/control/families.h"
#include "hlo/literal/constants.h"

namespace graphcc::tf {
namespace {

constexpr int64_t kStringCode = 7;
constexpr int64_t kMaxSwitchOutputs = 1 << 16;

Lowered LowerConst(const Site& site) {
  const hlo::Literal value = site.Tensor("value");
  if (!value.type()) {
    if (site.Int("dtype") == kStringCode) return Blank(site.b);
    return site.Error() << "has no value of a type that is supported";
  }
  const Dims shape = site.Ints("value.shape", value.shape());
  if (value.shape() == llvm::ArrayRef(shape)) {
    return hlo::CreateConstant(site.b, site.b.getLoc(), value);
  }
  if (failed(site.CheckShape(shape))) return mlir::failure();
  if (!value.shape().empty()) return site.Error() << "has two shapes";
  return hlo::CreateSplat(site.b, site.b.getLoc(), value.type().clone(shape), value);
}

Lowered LowerPlaceholder(const Site& site) {
  mlir::InFlightDiagnostic error = site.Error();
  error << "is needed, but is not among the inputs";
  error.attachNote() << "name it in --feed, or add a feed for it to the file for --config";
  return error;
}

Lowered Forward(const Site& site) { return site.inputs; }
Lowered ForwardFirst(const Site& site) { return site.inputs[0]; }
Lowered Nothing(const Site& /*site*/) { return Values(); }

Lowered LowerIdentity(const Site& site) {
  return Values(
      llvm::map_range(site.inputs, [&](Value x) { return site.importer.Dereference(x); }));
}

Lowered LowerSwitchN(const Site& site) {
  if (const int64_t count = site.Int("num_outs"); count < 1 || count > kMaxSwitchOutputs) {
    return site.Error() << "cannot have " << count << " outputs, only 1 to " << kMaxSwitchOutputs;
  }
  return site.inputs[0];
}

Lowered LowerSwitch(const Site& site) { return site.importer.Dereference(site.inputs[0]); }

Lowered LowerEnsureShape(const Site& site) {
  const Ints shape = ShapeOf(site.inputs[0]);
  const Dims wanted = site.Ints("shape", shape);
  const auto agree = [](int64_t size, int64_t want) { return want < 0 || size == want; };
  if (std::ranges::equal(shape, wanted, agree)) return site.inputs[0];
  return site.Error() << "needs the shape " << FormatInts(wanted) << ", but has "
                      << hlo::FormatType(site.inputs[0].getType());
}

Lowered LowerCall(const Site& site) {
  return site.importer.Call(site, site.String("f"), site.inputs);
}

template <bool kIsReference>
Lowered LowerVariable(const Site& site) {
  return site.importer.NewHandle(site.b, Blank(site.b), kIsReference);
}

Lowered LowerOptionalGetValue(const Site& site) {
  if (!PartsOf(site.inputs[0]).empty()) return Values(PartsOf(site.inputs[0]));
  return site.Error() << "reads an optional that has no value";
}

constexpr Lowering kLowerings[] = {
    {"Const", "", LowerConst},
    {"HostConst", "", LowerConst},
    {"Placeholder", "", LowerPlaceholder},
    {"PlaceholderV2", "", LowerPlaceholder},
    {"PlaceholderWithDefault", "?", Forward},

    {"Identity", "?", LowerIdentity},
    {"IdentityN", "?+", LowerIdentity},
    {"RefIdentity", "?", Forward},
    {"Snapshot", "?", LowerIdentity},
    {"StopGradient", "?", LowerIdentity},
    {"PreventGradient", "?", LowerIdentity},
    {"DeepCopy", "a", Forward},
    {"GuaranteeConst", "?", Forward},
    {"XlaSharding", "?", Forward},
    {"XlaOptimizationBarrier", "?+", Forward},
    {"EnsureShape", "a", LowerEnsureShape},

    // Compiled code neither prints nor stops.
    {"NoOp", "", Nothing},
    {"ControlTrigger", "", Nothing},
    {"Assert", "-", Nothing},
    {"Print", "?-", LowerIdentity},
    {"PrintV2", "-", Nothing},
    {"CheckNumerics", "f", Forward},
    {"CheckNumericsV2", "f", Forward},

    {"PartitionedCall", "?*", LowerCall},
    {"StatefulPartitionedCall", "?*", LowerCall},

    {"VarHandleOp", "", LowerVariable<false>},
    {"Variable", "", LowerVariable<true>},
    {"VariableV2", "", LowerVariable<true>},

    {"OptionalFromValue", "?+", [](const Site& s) -> Lowered { return Compound(s.b, s.inputs); }},
    {"OptionalNone", "", [](const Site& s) -> Lowered { return Blank(s.b); }},
    {"OptionalGetValue", "?", LowerOptionalGetValue},

    // The importer adds their guards, and lowers a Merge itself.
    {"Switch", "?b", LowerSwitch, "output_false output_true"},
    {"RefSwitch", "?b", ForwardFirst, "output_false output_true"},
    {"_SwitchN", "?i", LowerSwitchN},
    {"Merge", "?+", nullptr, "output value_index"},
    {"RefMerge", "?+", nullptr, "output value_index"},
};

}  // namespace

llvm::ArrayRef<Lowering> PlumbingLowerings() { return kLowerings; }

}  // namespace graphcc::tf
