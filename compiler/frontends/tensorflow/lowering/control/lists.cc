// TensorList ops, which take a list and give a new one, and TensorArray ops, which keep theirs in a
// cell. A TensorArray's `flow` only orders its nodes.

#include "compiler/frontends/tensorflow/lowering/compounds.h"
#include "compiler/frontends/tensorflow/lowering/control/families.h"
#include "compiler/frontends/tensorflow/lowering/control/list.h"
#include "compiler/frontends/tensorflow/lowering/control/stacks.h"
#include "hlo/builder/slices.h"

namespace graphcc::tf {
namespace {

using hlo::Dims;
using mlir::FailureOr;
using mlir::LogicalResult;
using mlir::Value;

constexpr int64_t kVariantCode = 21;

// On the handle of a TensorArray: the call of `gradients` that has made it, or "".
constexpr llvm::StringLiteral kSourceAttribute = "source";

// Null for any other value.
mlir::StringAttr SourceOf(Value handle) {
  if (!handle.getType().isIndex()) return nullptr;
  return handle.getDefiningOp()->getAttrOfType<mlir::StringAttr>(kSourceAttribute);
}

// Writes to a gradient add up.
bool IsGradient(Value handle) { return SourceOf(handle) && !SourceOf(handle).empty(); }

// The gradient of a loop makes a list of the lists and optionals in its body. That is a stack.
bool HoldsCompounds(const Site& site) { return site.Int("element_dtype") == kVariantCode; }

bool IsArray(const Site& site) { return site.op.starts_with("TensorArray"); }

Value Flow(const Site& site) { return site.b.Scalar(site.b.getF32Type(), 0); }

// A TensorList op may say the elements' shape in an input, and a TensorArray op in an attribute.
LogicalResult SuggestShape(const Site& site, List& list, size_t input) {
  const mlir::Type element =
      ElementTypeForCode(site.Int(IsArray(site) ? "dtype" : "element_dtype"), *site.b.getContext());
  if (!element) return mlir::success();
  if (IsArray(site)) return list.Suggest(site.Ints("element_shape", {-1}), element);
  const std::optional<hlo::Literal> shape =
      site.Input(input) ? site.Find(site.inputs[input]) : std::nullopt;
  return shape ? list.Suggest(IntsOf(*shape), element) : mlir::success();
}

// The list in input 0.
FailureOr<List> Open(const Site& site, size_t shape_input = SIZE_MAX) {
  const Value* cell = site.importer.CellOf(site.inputs[0]);
  FailureOr<List> list =
      List::From(site, IsArray(site) && cell != nullptr ? *cell : site.inputs[0]);
  if (failed(list) || failed(SuggestShape(site, *list, shape_input))) return mlir::failure();
  return list;
}

// Applies `change` to the list in input 0, and gives the op's output.
Lowered Change(const Site& site, llvm::function_ref<LogicalResult(List&)> change) {
  FailureOr<List> list = Open(site);
  if (failed(list) || failed(change(*list))) return mlir::failure();
  if (!IsArray(site)) return list->ToValue();
  *site.importer.CellOf(site.inputs[0]) = list->ToValue();
  return Flow(site);
}

Lowered NewList(const Site& site, int64_t length, int64_t limit) {
  FailureOr<List> list = List::Make(site, length, limit);
  if (failed(list) || failed(SuggestShape(site, *list, 0))) return mlir::failure();
  return list->ToValue();
}

Lowered LowerEmpty(const Site& site) {
  if (HoldsCompounds(site)) return EmptyStack(site.b);
  const FailureOr<int64_t> limit = site.KnownInt(1);
  return failed(limit) ? Lowered(mlir::failure()) : NewList(site, 0, *limit);
}

Lowered LowerReserve(const Site& site) {
  const FailureOr<int64_t> length = site.KnownInt(1);
  return failed(length) ? Lowered(mlir::failure()) : NewList(site, *length, List::kGrows);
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
  Lowered list = NewList(site, *length, site.Flag("dynamic_size") ? List::kGrows : *length);
  if (failed(list)) return list;
  return NewArray(site, list->front(), "");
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

Lowered ValueOf(const FailureOr<List>& list) {
  return failed(list) ? Lowered(mlir::failure()) : list->ToValue();
}

Lowered LowerFromTensor(const Site& site) { return ValueOf(List::OfRows(site, site.inputs[0])); }

Lowered LowerStack(const Site& site) {
  const FailureOr<List> list = Open(site, 1);
  if (failed(list)) return mlir::failure();
  const int64_t stated = site.Int("num_elements", -1);
  if (!IsBlank(list->buffer()) && hlo::ShapeOf(list->buffer())[0] == stated) return list->buffer();
  return list->Rows();
}

Lowered LowerGet(const Site& site) {
  const FailureOr<List> list = Open(site, 2);
  return failed(list) ? Lowered(mlir::failure()) : list->Get(site.inputs[1]);
}

Lowered LowerGather(const Site& site) {
  const FailureOr<List> list = Open(site, 2);
  return failed(list) ? Lowered(mlir::failure()) : list->Gather(site.inputs[1]);
}

Lowered LowerLength(const Site& site) {
  const FailureOr<List> list = Open(site);
  return failed(list) ? Lowered(mlir::failure()) : list->length();
}

Lowered LowerElementShape(const Site& site) {
  const FailureOr<List> list = Open(site);
  const FailureOr<mlir::Type> type = site.IndexType("shape_type");
  if (failed(list) || failed(type)) return mlir::failure();
  if (IsBlank(list->buffer())) return site.b.IntScalar(*type, -1);
  return site.b.IntVector(*type, hlo::ShapeOf(list->buffer()).drop_front());
}

LogicalResult MakeRoom(const Site& site, List& list, Value indices) {
  const bool grows = IsArray(site) ? list.grows() : site.Flag("resize_if_index_out_of_bounds");
  return grows ? list.GrowFor(indices) : mlir::success();
}

Lowered LowerSet(const Site& site) {
  return Change(site, [&](List& list) {
    if (failed(MakeRoom(site, list, site.inputs[1]))) return mlir::failure();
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
  return Change(site, [&](List& list) {
    if (failed(MakeRoom(site, list, indices))) return mlir::failure();
    if (!IsGradient(site.inputs[0])) return list.Scatter(indices, rows);
    List term = list;
    term.Clear();
    return failed(term.Scatter(indices, rows)) ? mlir::failure() : list.Add(term);
  });
}

Lowered LowerArrayScatter(const Site& site) {
  return ScatterIntoArray(site, site.inputs[1], site.inputs[2]);
}

Lowered LowerScatterIntoExisting(const Site& site) {
  return Change(site, [&](List& list) {
    const Value indices = site.inputs[2];
    if (site.Find(indices) && failed(list.GrowFor(indices))) return mlir::failure();
    return list.Scatter(indices, site.inputs[1]);
  });
}

Lowered LowerScatter(const Site& site) {
  const FailureOr<int64_t> length = site.KnownInt(3, -1);
  if (failed(length)) return mlir::failure();
  FailureOr<List> list = List::Make(site, std::max<int64_t>(*length, 0), List::kGrows);
  if (failed(list) || (*length < 0 && failed(list->GrowFor(site.inputs[1]))) ||
      failed(list->Scatter(site.inputs[1], site.inputs[0]))) {
    return mlir::failure();
  }
  return list->ToValue();
}

Lowered LowerPush(const Site& site) {
  const Value item = site.importer.Dereference(site.inputs[1]);
  if (HoldsCompounds(site)) return PushOnStack(site, site.inputs[0], item);
  if (!mlir::isa<mlir::RankedTensorType>(item.getType())) {
    return site.Error() << "cannot put " << DescribeType(item.getType()) << " into a list";
  }
  return Change(site, [&](List& list) { return list.Push(item); });
}

Lowered LowerPop(const Site& site) {
  if (HoldsCompounds(site)) return PopFromStack(site, site.inputs[0]);
  FailureOr<List> list = Open(site, 1);
  if (failed(list)) return mlir::failure();
  const FailureOr<Value> item = list->Pop();
  if (failed(item)) return mlir::failure();
  return Values{list->ToValue(), *item};
}

Lowered LowerResize(const Site& site) {
  const FailureOr<int64_t> length = site.KnownInt(1);
  if (failed(length)) return mlir::failure();
  return Change(site, [&](List& list) { return list.Resize(*length); });
}

Lowered LowerConcat(const Site& site) {
  const FailureOr<List> list = Open(site, 1);
  if (failed(list)) return mlir::failure();
  const FailureOr<Value> rows = list->Rows();
  if (failed(rows)) return mlir::failure();
  const llvm::ArrayRef<int64_t> shape = hlo::ShapeOf(*rows);
  if (shape.size() < 2) return site.Error() << "cannot concatenate scalars";
  return Values{site.b.Reshape(*rows, hlo::Join(Dims{shape[0] * shape[1]}, shape.drop_front(2))),
                site.b.IntVector(site.b.getI64Type(), Dims(shape[0], shape[1]))};
}

// Input 2 has the lengths.
FailureOr<Value> SplitIntoRows(const Site& site, size_t input) {
  const FailureOr<Dims> lengths = site.KnownShape(2);
  if (failed(lengths) || failed(site.CheckRank(input, 1))) return mlir::failure();
  const llvm::ArrayRef<int64_t> shape = hlo::ShapeOf(site.inputs[input]);
  const Dims leading = {std::ssize(*lengths), lengths->empty() ? 0 : lengths->front()};
  if (!llvm::all_equal(*lengths) || hlo::Product(leading) != shape[0]) {
    return site.Error() << "needs equal lengths that add up to " << shape[0] << ", but has "
                        << FormatInts(*lengths);
  }
  return site.b.Reshape(site.inputs[input], hlo::Join(leading, shape.drop_front()));
}

Lowered LowerSplit(const Site& site) {
  const FailureOr<Value> rows = SplitIntoRows(site, 0);
  return failed(rows) ? Lowered(mlir::failure()) : ValueOf(List::OfRows(site, *rows));
}

Lowered LowerArraySplit(const Site& site) {
  const FailureOr<Value> rows = SplitIntoRows(site, 1);
  if (failed(rows)) return mlir::failure();
  const Dims indices = hlo::Sequence(0, hlo::ShapeOf(*rows)[0]);
  return ScatterIntoArray(site, site.b.IntVector(site.b.getI32Type(), indices), *rows);
}

// Gradients use these two on lists and optionals as well as on tensors.

Lowered LowerZerosLike(const Site& site) {
  const Value x = site.importer.Dereference(site.inputs[0]);
  if (mlir::isa<mlir::RankedTensorType>(x.getType())) return site.b.ZerosLike(x);
  if (IsBlank(x)) return x;
  if (PartsOf(x).size() == 1) return FillBlanks(site.b, Blank(site.b), x.getType());
  return Change(site, [](List& list) {
    list.Clear();
    return mlir::success();
  });
}

Lowered LowerAddN(const Site& site) {
  Value sum = site.importer.Dereference(site.inputs[0]);
  if (!mlir::isa<mlir::RankedTensorType>(sum.getType())) {
    return Change(site, [&](List& list) {
      return mlir::success(llvm::all_of(llvm::drop_begin(site.inputs), [&](Value term) {
        const FailureOr<List> other = List::From(site, term);
        return succeeded(other) && succeeded(list.Add(*other));
      }));
    });
  }
  for (Value term : llvm::drop_begin(site.inputs)) {
    term = site.importer.Dereference(term);
    if (term.getType() != sum.getType()) {
      return site.Error() << "cannot add " << DescribeType(sum.getType()) << " and "
                          << DescribeType(term.getType());
    }
    sum = site.b.Add(sum, term);
  }
  return sum;
}

constexpr Lowering kLowerings[] = {
    {"EmptyTensorList", "ij", LowerEmpty},
    {"TensorListConcat", "?", LowerConcat, "tensor lengths"},
    {"TensorListConcatV2", "?i-", LowerConcat, "tensor lengths"},
    {"TensorListElementShape", "?", LowerElementShape},
    {"TensorListFromTensor", "a-", LowerFromTensor},
    {"TensorListGather", "?ij", LowerGather},
    {"TensorListGetItem", "?ij", LowerGet},
    {"TensorListLength", "?", LowerLength},
    {"TensorListPopBack", "?i", LowerPop, "output_handle tensor"},
    {"TensorListPushBack", "??", LowerPush},
    {"TensorListReserve", "ij", LowerReserve},
    {"TensorListResize", "?i", LowerResize},
    {"TensorListScatter", "aij", LowerScatter},
    {"TensorListScatterIntoExistingList", "?ai", LowerScatterIntoExisting},
    {"TensorListScatterV2", "aijk", LowerScatter},
    {"TensorListSetItem", "?ia", LowerSet},
    {"TensorListSplit", "aij", LowerSplit},
    {"TensorListStack", "?i", LowerStack},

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

    {"AddN", "?+", LowerAddN},
    {"ZerosLike", "?", LowerZerosLike},
};

}  // namespace

llvm::ArrayRef<Lowering> ListLowerings() { return kLowerings; }

}  // namespace graphcc::tf
