#include "compiler/frontends/tensorflow/lowering/control/stacks.h"

#include "compiler/frontends/tensorflow/lowering/compounds.h"
#include "compiler/frontends/tensorflow/lowering/control/families.h"

namespace graphcc::tf {
namespace {

// A push copies only the newest items. The first part before them is a compound of the older ones.
constexpr size_t kMaxNewItems = 128;

// The outer compound keeps a stack of three parts from passing for a list.
Value StackOf(hlo::HloBuilder& b, mlir::ValueRange items) {
  return Compound(b, Compound(b, items));
}

FailureOr<Values> ItemsOf(const Site& site, Value stack) {
  const mlir::ValueRange parts = PartsOf(stack);
  if (parts.size() == 1 && mlir::isa<mlir::TupleType>(parts[0].getType())) {
    return Values(PartsOf(parts[0]));
  }
  return site.Error() << "needs a stack, but has " << DescribeType(stack.getType());
}

Lowered LowerStack(const Site& site) {
  return site.importer.NewHandle(site.b, EmptyStack(site.b), /*is_reference=*/false);
}

Lowered LowerPush(const Site& site) {
  Value& stack = *site.importer.CellOf(site.inputs[0]);
  const Value item = site.importer.Dereference(site.inputs[1]);
  const Lowered pushed = PushOnStack(site, stack, item);
  if (failed(pushed)) return mlir::failure();
  stack = pushed->front();
  return item;
}

Lowered LowerPop(const Site& site) {
  Value& stack = *site.importer.CellOf(site.inputs[0]);
  const Lowered popped = PopFromStack(site, stack);
  if (failed(popped)) return mlir::failure();
  stack = popped->front();
  return popped->back();
}

constexpr Lowering kLowerings[] = {
    {"StackV2", "-", LowerStack},
    {"StackPushV2", "v?", LowerPush},
    {"StackPopV2", "v", LowerPop},
};

}  // namespace

Value EmptyStack(hlo::HloBuilder& b) { return StackOf(b, {}); }

Lowered PushOnStack(const Site& site, Value stack, Value item) {
  FailureOr<Values> items = ItemsOf(site, stack);
  if (failed(items)) return mlir::failure();
  if (items->empty() || items->size() > kMaxNewItems) *items = {PartsOf(stack)[0]};
  items->push_back(item);
  return StackOf(site.b, *items);
}

Lowered PopFromStack(const Site& site, Value stack) {
  FailureOr<Values> items = ItemsOf(site, stack);
  if (failed(items)) return mlir::failure();
  if (items->size() < 2) return site.Error() << "pops an empty stack";
  const Value item = items->pop_back_val();
  if (items->size() == 1) *items = PartsOf(items->front());
  return Values{StackOf(site.b, *items), item};
}

llvm::ArrayRef<Lowering> StackLowerings() { return kLowerings; }

}  // namespace graphcc::tf
