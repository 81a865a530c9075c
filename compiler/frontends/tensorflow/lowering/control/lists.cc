// TensorList ops, which take a list and give a new one.

#include "compiler/frontends/tensorflow/lowering/compounds.h"
#include "compiler/frontends/tensorflow/lowering/control/families.h"
#include "compiler/frontends/tensorflow/lowering/control/list.h"
#include "compiler/frontends/tensorflow/lowering/control/stacks.h"

namespace graphcc::tf {
namespace {

using mlir::LogicalResult;

constexpr int64_t kVariantCode = 21;

// The gradient of a loop makes a list of the lists and optionals in its body. That is a stack.
bool HoldsCompounds(const Site& site) { return site.Int("element_dtype") == kVariantCode; }

// An op may say the elements' shape in an input.
LogicalResult SuggestShape(const Site& site, List& list, size_t input) {
  const mlir::Type element = ElementTypeForCode(site.Int("element_dtype"), *site.b.getContext());
  const std::optional<hlo::Literal> shape =
      element && site.Input(input) ? site.Find(site.inputs[input]) : std::nullopt;
  return shape ? list.Suggest(IntsOf(*shape), element) : mlir::success();
}

// The list in input 0.
FailureOr<List> Open(const Site& site, size_t shape_input = SIZE_MAX) {
  FailureOr<List> list = List::From(site, site.inputs[0]);
  if (failed(list) || failed(SuggestShape(site, *list, shape_input))) return mlir::failure();
  return list;
}

// Applies `change` to the list in input 0, and gives the new list.
Lowered Change(const Site& site, llvm::function_ref<LogicalResult(List&)> change) {
  FailureOr<List> list = Open(site);
  if (failed(list) || failed(change(*list))) return mlir::failure();
  return list->ToValue();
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

Lowered ValueOf(const FailureOr<List>& list) {
  return failed(list) ? Lowered(mlir::failure()) : list->ToValue();
}

Lowered LowerFromTensor(const Site& site) { return ValueOf(List::OfRows(site, site.inputs[0])); }

Lowered LowerStack(const Site& site) {
  const FailureOr<List> list = Open(site, 1);
  if (failed(list)) return mlir::failure();
  const int64_t stated = site.Int("num_elements", -1);
  if (!IsBlank(list->buffer()) && ShapeOf(list->buffer())[0] == stated) return list->buffer();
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
  return site.b.IntVector(*type, ShapeOf(list->buffer()).drop_front());
}

Lowered LowerSet(const Site& site) {
  return Change(site, [&](List& list) {
    const Value index = site.inputs[1];
    if (site.Flag("resize_if_index_out_of_bounds") && failed(list.GrowFor(index))) {
      return mlir::failure();
    }
    return list.Set(index, site.inputs[2]);
  });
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
  return failed(list) ? Lowered(mlir::failure()) : list->Concatenate();
}

Lowered LowerSplit(const Site& site) {
  const FailureOr<Value> rows = SplitIntoRows(site, 0);
  return failed(rows) ? Lowered(mlir::failure()) : ValueOf(List::OfRows(site, *rows));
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

    {"AddN", "?+", LowerAddN},
    {"ZerosLike", "?", LowerZerosLike},
};

}  // namespace

llvm::ArrayRef<Lowering> ListLowerings() { return kLowerings; }

}  // namespace graphcc::tf
