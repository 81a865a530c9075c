// Ops that read or write a variable, which is their first input.

#include "compiler/frontends/tensorflow/lowering/arrays/updates.h"
#include "compiler/frontends/tensorflow/lowering/compounds.h"
#include "compiler/frontends/tensorflow/lowering/state/families.h"

namespace graphcc::tf {
namespace {

// Computes from the variable's value.
using Formula = FailureOr<Value> (*)(const Site& site, Value x);

template <Formula kFormula>
Lowered Reading(const Site& site) {
  const FailureOr<Value> x = site.Read(0);
  if (failed(x)) return mlir::failure();
  const FailureOr<mlir::Type> wanted = site.ElementType("dtype", ElementTypeOf(*x));
  if (failed(wanted)) return mlir::failure();
  if (*wanted == ElementTypeOf(*x)) return kFormula(site, *x);
  return site.Error() << "reads " << *wanted << " from a variable of "
                      << hlo::FormatType(x->getType());
}

Lowered Store(const Site& site, Value value) {
  if (failed(site.Write(0, value))) return mlir::failure();
  return site.inputs[0];
}

template <Formula kFormula>
Lowered Updating(const Site& site) {
  const Lowered updated = Reading<kFormula>(site);
  return failed(updated) ? updated : Store(site, updated->front());
}

FailureOr<Value> Whole(const Site& /*site*/, Value x) { return x; }

FailureOr<Value> Shape(const Site& site, Value x) {
  const FailureOr<mlir::Type> element = site.IndexType("out_type");
  if (failed(element)) return mlir::failure();
  return site.b.IntVector(*element, ShapeOf(x));
}

FailureOr<Value> Rows(const Site& site, Value x) {
  int64_t batch_dims = site.Int("batch_dims");
  const int64_t rank = RankOf(site.inputs[1]);
  if (batch_dims < 0 && batch_dims >= -rank) batch_dims += rank;
  return Gather(site, x, /*indices=*/1, /*axis=*/batch_dims, batch_dims);
}

FailureOr<Value> Parts(const Site& site, Value x) { return GatherNd(site, x, /*indices=*/1); }

template <typename Op>
FailureOr<Value> Combined(const Site& site, Value x) {
  if (x.getType() == site.inputs[1].getType()) return site.b.Binary<Op>(x, site.inputs[1]);
  return site.Error() << "updates a variable of " << hlo::FormatType(x.getType()) << " with "
                      << hlo::FormatType(site.inputs[1].getType());
}

template <auto kScatter, typename Op>
FailureOr<Value> Scattered(const Site& site, Value x) {
  return kScatter(site, x, /*indices=*/1, /*updates=*/2, Combiner<Op>(site));
}

template <typename Op = void>
constexpr auto kUpdateRows = Updating<Scattered<ScatterRows, Op>>;
template <typename Op = void>
constexpr auto kUpdateParts = Updating<Scattered<ScatterNd, Op>>;

FailureOr<Value> WithSlice(const Site& site, Value x) {
  return UpdateStridedSlice(site, x, /*begin=*/1);
}

Lowered LowerAssign(const Site& site) { return Store(site, site.inputs[1]); }

// A function runs all its reads, even that of a string which is only printed.
Lowered LowerRead(const Site& site) {
  if (site.Has("dtype") && !ElementTypeForCode(site.Int("dtype"), *site.b.getContext())) {
    return Blank(site.b);
  }
  return Reading<Whole>(site);
}

Lowered LowerReadAll(const Site& site) {
  Values values;
  for (size_t i = 0; i < site.inputs.size(); ++i) {
    const FailureOr<Value> value = site.Read(i);
    if (failed(value)) return mlir::failure();
    values.push_back(*value);
  }
  return values;
}

Lowered LowerIsInitialized(const Site& site) {
  return site.b.IntScalar(site.b.getI1Type(), !IsBlank(*site.importer.CellOf(site.inputs[0])));
}

Lowered LowerTemporary(const Site& site) {
  return site.importer.NewHandle(site.b, Blank(site.b), /*is_reference=*/true);
}

constexpr Lowering kLowerings[] = {
    {"ReadVariableOp", "v", LowerRead},
    {"_ReadVariablesOp", "v*", LowerReadAll},
    {"VariableShape", "v", Reading<Shape>},
    {"ResourceGather", "vi", Reading<Rows>},
    {"ResourceGatherNd", "vi", Reading<Parts>},
    {"VarIsInitializedOp", "v", LowerIsInitialized},
    {"IsVariableInitialized", "v", LowerIsInitialized},
    {"DisableCopyOnRead", "v", [](const Site& /*site*/) -> Lowered { return Values(); }},
    {"TemporaryVariable", "", LowerTemporary},
    {"DestroyTemporaryVariable", "v", Reading<Whole>},

    {"AssignVariableOp", "wa", LowerAssign},
    {"Assign", "wa", LowerAssign},
    {"AssignAddVariableOp", "wn", Updating<Combined<hlo::AddOp>>},
    {"AssignAdd", "wn", Updating<Combined<hlo::AddOp>>},
    {"AssignSubVariableOp", "wn", Updating<Combined<hlo::SubtractOp>>},
    {"AssignSub", "wn", Updating<Combined<hlo::SubtractOp>>},
    {"ResourceStridedSliceAssign", "wiiia", Updating<WithSlice>},
    {"StridedSliceAssign", "wiiia", Updating<WithSlice>},

    {"ResourceScatterUpdate", "wia", kUpdateRows<>},
    {"ScatterUpdate", "wia", kUpdateRows<>},
    {"ResourceScatterAdd", "win", kUpdateRows<hlo::AddOp>},
    {"ScatterAdd", "win", kUpdateRows<hlo::AddOp>},
    {"ResourceScatterSub", "win", kUpdateRows<hlo::SubtractOp>},
    {"ScatterSub", "win", kUpdateRows<hlo::SubtractOp>},
    {"ResourceScatterMul", "win", kUpdateRows<hlo::MulOp>},
    {"ScatterMul", "win", kUpdateRows<hlo::MulOp>},
    {"ResourceScatterDiv", "win", kUpdateRows<hlo::DivOp>},
    {"ScatterDiv", "win", kUpdateRows<hlo::DivOp>},
    {"ResourceScatterMin", "wir", kUpdateRows<hlo::MinOp>},
    {"ScatterMin", "wir", kUpdateRows<hlo::MinOp>},
    {"ResourceScatterMax", "wir", kUpdateRows<hlo::MaxOp>},
    {"ScatterMax", "wir", kUpdateRows<hlo::MaxOp>},

    {"ResourceScatterNdUpdate", "wia", kUpdateParts<>},
    {"ScatterNdUpdate", "wia", kUpdateParts<>},
    {"ResourceScatterNdAdd", "win", kUpdateParts<hlo::AddOp>},
    {"ScatterNdAdd", "win", kUpdateParts<hlo::AddOp>},
    {"ResourceScatterNdSub", "win", kUpdateParts<hlo::SubtractOp>},
    {"ScatterNdSub", "win", kUpdateParts<hlo::SubtractOp>},
    {"ResourceScatterNdMin", "wir", kUpdateParts<hlo::MinOp>},
    {"ScatterNdMin", "wir", kUpdateParts<hlo::MinOp>},
    {"ResourceScatterNdMax", "wir", kUpdateParts<hlo::MaxOp>},
    {"ScatterNdMax", "wir", kUpdateParts<hlo::MaxOp>},
};

}  // namespace

llvm::ArrayRef<Lowering> VariableLowerings() { return kLowerings; }

}  // namespace graphcc::tf
