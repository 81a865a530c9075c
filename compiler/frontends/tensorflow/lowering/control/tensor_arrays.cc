// TensorArray ops, which keep their list in a cell. A `flow` only orders the nodes.

#include "compiler/frontends/tensorflow/lowering/compounds.h"
#include "compiler/frontends/tensorflow/lowering/control/families.h"
#include "compiler/frontends/tensorflow/lowering/control/list.h"

namespace graphcc::tf {
namespace {

using mlir::LogicalResult;

// On the handle of a TensorArray: the call of `gradients` that has made it, or "".
constexpr llvm::StringLiteral kSourceAttribute = "source";

// Null for any other value.
mlir::StringAttr SourceOf(Value handle) {
  if (!handle.getType().isIndex()) return nullptr;
  return handle.getDefiningOp()->getAttrOfType<mlir::StringAttr>(kSourceAttribute);
}

// Writes to a gradient add up.
bool IsGradient(Value handle) { return SourceOf(handle) && !SourceOf(handle).empty(); }

Value Flow(const Site& site) { return site.b.Scalar(site.b.getF32Type(), 0); }

LogicalResult SuggestShape(const Site& site, List& list) {
  const mlir::Type element = ElementTypeForCode(site.Int("dtype"), *site.b.getContext());
  return element ? list.Suggest(site.Ints("element_shape", {-1}), element) : mlir::success();
}

// The array that input 0 is the handle of.
FailureOr<List> Open(const Site& site) {
  FailureOr<List> list = List::From(site, *site.importer.CellOf(site.inputs[0]));
  if (failed(list) || failed(SuggestShape(site, *list))) return mlir::failure();
  return list;
}

// Makes room for `indices` if the array grows, and then applies `write`.
Lowered Write(const Site& site, Value indices, llvm::function_ref<LogicalResult(List&)> write) {
  FailureOr<List> list = Open(site);
  if (failed(list) || (list->grows() && failed(list->GrowFor(indices))) || failed(write(*list))) {
    return mlir::failure();
  }
  *site.importer.CellOf(site.inputs[0]) = list->ToValue();
  return Flow(site);
}

// The cell after an array's own has the handles of its gradients.
Lowered NewArray(const Site& site, Value list, llvm::StringRef source) {
  const Value handle = site.importer.NewHandle(site.b, list, /*is_reference=*/false);
  handle.getDefiningOp()->setAttr(kSourceAttribute, site.b.getStringAttr(source));
  site.importer.cells.push_back(Compound(site.b, {}));
  return Values{handle, Flow(site)};
}

Lowered LowerArray(const Site& site) {
  const FailureOr<int64_t> length = site.KnownInt(0);
  if (failed(length)) return mlir::failure();
  FailureOr<List> list =
      List::Make(site, *length, site.Flag("dynamic_size") ? List::kGrows : *length);
  if (failed(list) || failed(SuggestShape(site, *list))) return mlir::failure();
  return NewArray(site, list->ToValue(), "");
}

Lowered LowerArrayGradient(const Site& site) {
  const Value array = site.inputs[0];
  const std::string source = site.String("source");
  if (!SourceOf(array) || source.empty()) return site.Error() << "needs a TensorArray and a source";
  Values gradients = PartsOf(site.importer.CellOf(array)[1]);
  for (const Value gradient : gradients) {
    if (SourceOf(gradient) == source) return Values{gradient, Flow(site)};
  }
  FailureOr<List> list = Open(site);
  if (failed(list)) return mlir::failure();
  list->Clear();
  Lowered made = NewArray(site, list->ToValue(), source);
  gradients.push_back(made->front());
  site.importer.CellOf(array)[1] = Compound(site.b, gradients);
  return made;
}

Lowered LowerGet(const Site& site) {
  const FailureOr<List> list = Open(site);
  return failed(list) ? Lowered(mlir::failure()) : list->Get(site.inputs[1]);
}

Lowered LowerGather(const Site& site) {
  const FailureOr<List> list = Open(site);
  return failed(list) ? Lowered(mlir::failure()) : list->Gather(site.inputs[1]);
}

Lowered LowerLength(const Site& site) {
  const FailureOr<List> list = Open(site);
  return failed(list) ? Lowered(mlir::failure()) : list->length();
}

Lowered LowerConcat(const Site& site) {
  const FailureOr<List> list = Open(site);
  return failed(list) ? Lowered(mlir::failure()) : list->Concatenate();
}

Lowered LowerSet(const Site& site) {
  return Write(site, site.inputs[1], [&](List& list) {
    Value item = site.inputs[2];
    if (IsGradient(site.inputs[0]) && !IsBlank(list.buffer())) {
      const FailureOr<Value> old = list.Get(site.inputs[1]);
      if (failed(old)) return mlir::failure();
      if (old->getType() == item.getType()) item = site.b.Add(*old, item);
    }
    return list.Set(site.inputs[1], item);
  });
}

Lowered ScatterIntoArray(const Site& site, Value indices, Value rows) {
  return Write(site, indices, [&](List& list) {
    if (!IsGradient(site.inputs[0])) return list.Scatter(indices, rows);
    List term = list;
    term.Clear();
    return failed(term.Scatter(indices, rows)) ? mlir::failure() : list.Add(term);
  });
}

Lowered LowerArrayScatter(const Site& site) {
  return ScatterIntoArray(site, site.inputs[1], site.inputs[2]);
}

Lowered LowerArraySplit(const Site& site) {
  const FailureOr<Value> rows = SplitIntoRows(site, 1);
  if (failed(rows)) return mlir::failure();
  const Dims indices = hlo::Sequence(0, ShapeOf(*rows)[0]);
  return ScatterIntoArray(site, site.b.IntVector(site.b.getI32Type(), indices), *rows);
}

constexpr Lowering kLowerings[] = {
    {"TensorArrayV3", "i", LowerArray, "handle flow"},
    {"TensorArrayCloseV3", "-", [](const Site&) -> Lowered { return Values(); }},
    {"TensorArrayConcatV3", "vf", LowerConcat, "value lengths"},
    {"TensorArrayGatherV3", "vif", LowerGather},
    {"TensorArrayGradV3", "vf", LowerArrayGradient, "grad_handle flow_out"},
    {"TensorArrayReadV3", "vif", LowerGet},
    {"TensorArrayScatterV3", "viaf", LowerArrayScatter},
    {"TensorArraySizeV3", "vf", LowerLength},
    {"TensorArraySplitV3", "vaif", LowerArraySplit},
    {"TensorArrayWriteV3", "viaf", LowerSet},
};

}  // namespace

llvm::ArrayRef<Lowering> TensorArrayLowerings() { return kLowerings; }

}  // namespace graphcc::tf
