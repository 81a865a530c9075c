// An operand is an index into the values of the regions around it, from the nearest op that is
// isolated from above. Each region says first how many values it defines.
//
// StableHLO has no branches, so a region has one block, and a value is defined before it is used.

#include "compiler/frontends/vhlo/ir_section.h"

#include <cstdint>
#include <utility>
#include <vector>

#include "compiler/frontends/vhlo/ops.h"
#include "llvm/ADT/StringExtras.h"
#include "mlir/Bytecode/Encoding.h"

namespace graphcc::vhlo {
namespace {

namespace format = mlir::bytecode;
namespace parts = format::OpEncodingMask;

constexpr int kMaxRegionDepth = 500;
// Ops can share one dictionary in the file, but each gets its own copy.
constexpr size_t kMaxOpAttributes = 256;

// The order of a value's uses has no meaning.
void SkipUseListOrders(Cursor& in, size_t values) {
  in.Repeat(values > 1 ? in.Number() : 1, [&] {
    if (values > 1) in.Number();  // Which value.
    in.Repeat(in.FlaggedNumber().number, [&] { in.Number(); });
  });
}

class IrReader {
 public:
  explicit IrReader(Tables& tables) : tables_(tables), file_(tables.container) {}

  void ReadOutermostBlock(Fields& in, mlir::Block& block) { ReadBlock(in, block, {}); }

 private:
  // A region's place in `values_`, whose end is also its own.
  struct Scope {
    size_t first_visible = 0;
    size_t next = 0;
    int depth = 0;
  };

  void Define(Cursor& in, mlir::ValueRange values, Scope& scope) {
    if (!in.Expect(scope.next + values.size() <= values_.size(), "values are miscounted")) return;
    for (const mlir::Value value : values) values_[scope.next++] = value;
  }

  mlir::Value ReadOperand(Cursor& in, const Scope& scope) {
    const uint64_t index = in.Number();
    if (!in.ExpectIndex(index, values_.size() - scope.first_visible)) return nullptr;
    const mlir::Value value = values_[scope.first_visible + index];
    in.Expect(value != nullptr, "a value is used before it is defined");
    return value;
  }

  void ReadArguments(Fields& in, mlir::Block& block) {
    in.Repeat(in.Number(), [&] {
      const auto [index, has_location] = file_.version < format::kElideUnknownBlockArgLocation
                                             ? Flagged{in.Number(), true}
                                             : in.FlaggedNumber();
      const mlir::Type type = in.TypeAt(index);
      const auto location = has_location ? in.Location() : mlir::UnknownLoc::get(in.context());
      if (in.ok()) block.addArgument(type, location);
    });
    if (file_.version >= format::kUseListOrdering && in.Byte() != 0) {
      SkipUseListOrders(in, block.getNumArguments());
    }
  }

  void ReadBlock(Fields& in, mlir::Block& block, Scope scope) {
    const auto [ops, has_arguments] = in.FlaggedNumber();
    if (has_arguments) ReadArguments(in, block);
    Define(in, block.getArguments(), scope);
    in.Repeat(ops, [&] { ReadOp(in, block, scope); });
    in.Expect(scope.next == values_.size(), "values are miscounted");
  }

  void ReadRegion(Fields& in, mlir::Region& region, Scope scope) {
    const uint64_t blocks = in.Number();
    if (blocks == 0) return;
    const uint64_t values = in.Number();
    in.Expect(blocks == 1, "a region has several blocks");
    if (!in.Expect(values <= file_.ops.size() - scope.next, "values are miscounted")) return;
    values_.resize(scope.next + values);
    ReadBlock(in, region.emplaceBlock(), scope);
    values_.resize(scope.next);
  }

  void ReadRegions(Fields& in, mlir::OperationState& state, const Scope& outer) {
    const auto [count, is_isolated] = in.FlaggedNumber();
    const Scope scope = {.first_visible = is_isolated ? values_.size() : outer.first_visible,
                         .next = values_.size(),
                         .depth = outer.depth + 1};
    if (scope.depth > kMaxRegionDepth) {
      in.Refuse("regions are nested more than " + llvm::Twine(kMaxRegionDepth) + " deep");
    }
    const auto read_from = [&](Fields& from) {
      from.Repeat(count, [&] { ReadRegion(from, *state.addRegion(), scope); });
    };
    if (!is_isolated || file_.version < format::kLazyLoading) return read_from(in);
    const auto [id, bytes] = in.ReadSection();
    in.Expect(id == format::Section::kIR, "an op's regions are missing");
    Fields section(in.Over(bytes), tables_);
    read_from(section);
    section.ExpectEnd();
  }

  void ReadAttributes(Fields& in, mlir::OperationState& state) {
    const auto attributes = in.Attribute<mlir::DictionaryAttr>();
    if (!attributes) return;
    if (attributes.size() <= kMaxOpAttributes) return state.addAttributes(attributes.getValue());
    in.Refuse("an op has more than " + llvm::Twine(kMaxOpAttributes) + " attributes");
  }

  // The ops that are left unknown here are either dropped, as Shardy's are, or refused by name.
  void ReadProperties(Fields& op, mlir::OperationState& state) {
    Fields in(op.Over(op.Lookup(file_.properties, op.Number())), tables_);
    const llvm::StringRef names = StoredProperties(state.name);
    if (names.empty()) {
      if (!state.name.isRegistered()) return;
      return in.Refuse("the properties of " + state.name.getStringRef() + " are not supported");
    }
    for (llvm::StringRef name : llvm::split(names, ' ')) {
      const auto [index, is_given] =
          name.consume_back("?") ? in.FlaggedNumber() : Flagged{in.Number(), true};
      if (!is_given) continue;
      if (const mlir::Attribute value = in.AttributeAt(index)) state.attributes.set(name, value);
    }
  }

  // The op is made last, from parts that are all good.
  void ReadOp(Fields& in, mlir::Block& block, Scope& scope) {
    const mlir::StringAttr name = in.Lookup(file_.op_names, in.Number());
    if (!name) return;
    const auto has = [mask = in.Byte()](uint8_t part) { return (mask & part) != 0; };
    mlir::OperationState state(in.Location(), name);
    if (has(parts::kHasAttrs)) ReadAttributes(in, state);
    if (has(parts::kHasProperties)) ReadProperties(in, state);
    if (has(parts::kHasResults)) state.addTypes(in.Types());
    if (has(parts::kHasOperands)) state.operands = in.List([&] { return ReadOperand(in, scope); });
    in.Expect(!has(parts::kHasSuccessors), "an op is a branch");
    if (has(parts::kHasUseListOrders)) SkipUseListOrders(in, state.types.size());
    if (has(parts::kHasInlineRegions)) ReadRegions(in, state, scope);
    if (!in.ok()) return;
    block.push_back(mlir::Operation::create(state));
    Define(in, block.back().getResults(), scope);
  }

  Tables& tables_;
  const Container& file_;
  std::vector<mlir::Value> values_;  // Null until they are defined.
};

}  // namespace

mlir::OwningOpRef<mlir::ModuleOp> ReadIrSection(Cursor in, Tables& tables) {
  mlir::Block block;
  Fields fields(in, tables);
  IrReader(tables).ReadOutermostBlock(fields, block);
  fields.ExpectEnd();
  const bool is_module = llvm::hasSingleElement(block) && mlir::isa<mlir::ModuleOp>(block.front());
  if (!in.Expect(is_module, "it does not hold one module")) return nullptr;
  auto module = mlir::cast<mlir::ModuleOp>(block.front());
  module->remove();
  return module;
}

}  // namespace graphcc::vhlo
