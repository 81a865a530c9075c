// Unrolls a fusion into a scalar graph, packs that into vectors, and emits it batch by batch. A
// reader gets its lanes however they come: by a load, a shuffle, or one at a time.

#include "backends/common/unrolled/emit_unrolled.h"

#include <utility>
#include <vector>

#include "backends/common/elementwise/elementwise_emitter.h"
#include "backends/common/math/functions.h"
#include "backends/common/unrolled/packing.h"
#include "backends/common/unrolled/unroller.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace graphcc::codegen {
namespace {

namespace scf = mlir::scf;
namespace vector = mlir::vector;
using enum Node::Kind;
using hlo::Index;
using mlir::Value;

// The lanes up to the last that matters.
int64_t UsedLength(const Unit& unit) {
  return unit.rend() -
         std::find_if(unit.rbegin(), unit.rend(), [](NodeId id) { return id != kNone; });
}

class GraphEmitter {
 public:
  GraphEmitter(KernelBuilder& builder, ArithmeticFeatures features, const ScalarGraph& graph,
               const Packing& packing)
      : b_(builder),
        features_(features),
        elementwise_(builder, features),
        graph_(graph),
        packing_(packing) {}

  void Run(mlir::ValueRange pointers) {
    for (auto [i, buffer] : llvm::enumerate(graph_.buffers())) {
      const mlir::Type stored = StorageType(buffer.element);
      buffers_.push_back(
          {i < pointers.size() ? pointers[i] : Allocate(stored, buffer.size), stored, buffer.size});
    }
    EmitSteps(graph_.steps());
  }

 private:
  Value Allocate(mlir::Type element, int64_t size) {
    const mlir::OpBuilder::InsertionGuard guard(b_);
    auto function = b_.getBlock()->getParent()->getParentOfType<mlir::LLVM::LLVMFuncOp>();
    b_.setInsertionPointToStart(&function.front());
    return b_.create<mlir::LLVM::AllocaOp>(b_.getType<mlir::LLVM::LLVMPointerType>(), element,
                                           b_.Integer(size), /*alignment=*/16);
  }

  void EmitSteps(llvm::ArrayRef<Step> steps) {
    for (const Step& step : steps) {
      if (step.kind == Step::Kind::kLoop) {
        EmitLoop(step);
      } else if (step.kind == Step::Kind::kBranch) {
        EmitBranch(step);
      } else if (!graph_.batches()[step.batches[0]].is_partial) {
        for (const Unit& unit : UnitsOf(step)) Require(FirstMember(unit));
      }
    }
  }

  llvm::SmallVector<Unit> UnitsOf(const Step& step) const {
    llvm::SetVector<Unit, llvm::SmallVector<Unit>> units;
    for (const size_t batch : step.batches) {
      for (const NodeId id : graph_.batches()[batch].nodes) {
        if (packing_.IsNeeded(id)) units.insert(packing_.UnitOf(id));
      }
    }
    return units.takeVector();
  }

  Values Incoming(llvm::ArrayRef<Unit> merges, size_t edge) {
    return llvm::map_to_vector(
        merges, [&](const Unit& merge) { return Get(packing_.OperandsOf(merge)[edge]); });
  }

  void Bind(llvm::ArrayRef<Unit> units, mlir::ValueRange values) {
    for (auto [unit, value] : llvm::zip_equal(units, values)) values_.Insert(unit, value);
  }

  void InBlock(mlir::Block* block, llvm::function_ref<void()> body) {
    const mlir::OpBuilder::InsertionGuard guard(b_);
    b_.setInsertionPointToStart(block);
    values_.InScope([&] { angles_.InScope(body); });
  }

  void EmitLoop(const Step& step) {
    const llvm::SmallVector<Unit> state = UnitsOf(step);
    const Values first = Incoming(state, 0);
    auto loop =
        b_.create<scf::WhileOp>(mlir::ValueRange(first).getTypes(), first, nullptr, nullptr);
    InBlock(loop.getBeforeBody(), [&] {
      Bind(state, loop.getBeforeArguments());
      EmitSteps(step.blocks[0]);
      b_.create<scf::ConditionOp>(Get({step.selector}), loop.getBeforeArguments());
    });
    InBlock(loop.getAfterBody(), [&] {
      Bind(state, loop.getAfterArguments());
      EmitSteps(step.blocks[1]);
      b_.create<scf::YieldOp>(Incoming(state, 1));
    });
    Bind(state, loop.getResults());
  }

  // An index that is out of range takes the last branch.
  void EmitBranch(const Step& step) {
    const llvm::SmallVector<Unit> results = UnitsOf(step);
    const auto types = llvm::map_to_vector(results, [&](const Unit& unit) { return TypeOf(unit); });
    const Value index =
        b_.create<mlir::arith::IndexCastOp>(b_.getIndexType(), Get({step.selector}));
    const int64_t last = std::ssize(step.blocks) - 1;
    auto choice =
        b_.create<scf::IndexSwitchOp>(types, index, llvm::to_vector(llvm::seq(last)), last);
    for (int64_t i = 0; i <= last; ++i) {
      mlir::Region& region = i == last ? choice.getDefaultRegion() : choice.getCaseRegions()[i];
      InBlock(&region.emplaceBlock(), [&] {
        EmitSteps(step.blocks[i]);
        b_.create<scf::YieldOp>(Incoming(results, i));
      });
    }
    Bind(results, choice.getResults());
  }

  mlir::Type TypeOf(const Unit& unit) const {
    const mlir::Type element = RegisterType(packing_.First(unit).element);
    return unit.size() == 1 ? element : mlir::VectorType::get(std::ssize(unit), element);
  }

  // Constants and loads are left to their readers, who know which lanes they want.
  bool IsPending(NodeId id) const {
    const Node::Kind kind = graph_[id].kind;
    return kind != kConstant && kind != kLoad && !values_.Find(packing_.UnitOf(id));
  }

  // Computes the unit of `root`, after all that it depends on.
  void Require(NodeId root) {
    for (Nodes stack = {root}; !stack.empty();) {
      if (!IsPending(stack.back())) {
        stack.pop_back();
        continue;
      }
      const Unit unit = packing_.UnitOf(stack.back());
      const size_t size = stack.size();
      for (const NodeId id : Members(unit)) {
        for (const NodeId operand : llvm::reverse(graph_[id].operands)) {
          if (IsPending(operand)) stack.push_back(operand);
        }
      }
      if (stack.size() == size) values_.Insert(unit, Compute(unit));
    }
  }

  Value Compute(const Unit& unit) {
    const Node& node = packing_.First(unit);
    Values operands = llvm::map_to_vector(packing_.OperandsOf(unit),
                                          [&](const Unit& operand) { return Get(operand); });
    if (node.kind == kStore) {
      const int64_t length = UsedLength(unit);
      const Value stored = elementwise_.ToStorage(Resize(operands[0], length), node.element);
      b_.Store(buffers_[node.buffer], Address(unit, length), stored);
    }
    if (node.kind != kApply) return operands[0];
    if (mlir::isa<hlo::CosineOp, hlo::SineOp>(node.function->op) &&
        RegisterType(node.element) == node.element) {
      const auto [sin, cos] = SinAndCosOf(operands[0]);
      return mlir::isa<hlo::SineOp>(node.function->op) ? sin : cos;
    }
    if (const ScalarFunction* product = node.function->product) {
      operands = {operands[0], elementwise_.Emit(product->op, {operands[1], operands[2]})};
    }
    return elementwise_.Emit(node.function->op, operands);
  }

  std::pair<Value, Value> SinAndCosOf(Value angle) {
    if (!angles_.Find(angle)) {
      const auto [sin, cos] = SinAndCos(Lanes(b_, features_, angle));
      angles_.Insert(angle, {sin.value(), cos.value()});
    }
    return *angles_.Find(angle);
  }

  Value Get(const Unit& unit) {
    for (const NodeId id : Members(unit)) Require(id);
    if (const Value* known = values_.Find(unit)) return *known;
    const Value value = unit.size() == 1 ? GetScalar(unit[0]) : Assemble(unit);
    values_.Insert(unit, value);
    return value;
  }

  Value GetScalar(NodeId id) {
    const Node& node = graph_[id];
    if (node.kind == kLoad) return Load({id});
    if (node.kind != kConstant) {
      return b_.create<vector::ExtractOp>(*values_.Find(*packing_.PackOf(id)), packing_.LaneOf(id));
    }
    const llvm::APInt bits(hlo::BitWidth(node.element), node.bits);
    auto real = mlir::dyn_cast<mlir::FloatType>(node.element);
    if (!real) return elementwise_.Constant(b_.getIntegerAttr(node.element, bits));
    return elementwise_.Constant(b_.getFloatAttr(real, {real.getFloatSemantics(), bits}));
  }

  // Lanes that do not matter get the value of some other, so that none is undefined.
  Value Assemble(const Unit& unit) {
    if (packing_.IsContiguous(unit)) return Load(unit);
    llvm::SmallMapVector<const Unit*, hlo::Dims, 4> packs;  // Where each lane is in the pack.
    for (auto [lane, id] : llvm::enumerate(unit)) {
      if (const Unit* pack = id == kNone ? nullptr : packing_.PackOf(id)) {
        packs.try_emplace(pack, unit.size(), kNone).first->second[lane] = packing_.LaneOf(id);
      }
    }
    Value whole = AssembleScalars(unit);
    for (const auto& [pack, from] : packs) {
      const Value moved = Shuffle(*values_.Find(*pack), from);
      hlo::Dims blend = hlo::Sequence(0, std::ssize(unit));
      for (int64_t& lane : blend) lane += from[lane] == kNone ? 0 : std::ssize(unit);
      whole = whole ? b_.create<vector::ShuffleOp>(whole, moved, blend) : moved;
    }
    return whole;
  }

  // The lanes of `unit` that no pack holds, or null.
  Value AssembleScalars(const Unit& unit) {
    const auto is_scalar = [&](NodeId id) { return id != kNone && !packing_.PackOf(id); };
    const NodeId* first = llvm::find_if(unit, is_scalar);
    if (first == unit.end()) return nullptr;
    if (llvm::all_equal(llvm::make_filter_range(unit, is_scalar))) {
      return b_.Spread(Get({*first}), std::ssize(unit));
    }
    const NodeId* constant =
        llvm::find_if(unit, [&](NodeId id) { return id != kNone && graph_.IsConstant(id); });
    const Value filler = constant != unit.end()
                             ? Get({*constant})
                             : b_.create<mlir::arith::ConstantOp>(b_.getZeroAttr(TypeOf({*first})));
    return b_.createOrFold<vector::FromElementsOp>(
        TypeOf(unit),
        llvm::map_to_vector(unit, [&](NodeId id) { return is_scalar(id) ? Get({id}) : filler; }));
  }

  Value Shuffle(Value source, hlo::Dims from) {
    const int64_t lanes = CountLanes(source);
    const int64_t any = *llvm::find_if(from, [](int64_t lane) { return lane != kNone; });
    const bool stays = llvm::all_of(llvm::enumerate(from), [](auto entry) {
      return entry.value() == kNone || std::cmp_equal(entry.value(), entry.index());
    });
    for (auto [to, lane] : llvm::enumerate(from)) {
      if (lane == kNone) lane = stays && std::cmp_less(to, lanes) ? static_cast<int64_t>(to) : any;
    }
    return b_.createOrFold<vector::ShuffleOp>(source, source, from);
  }

  Value Resize(Value source, int64_t length) {
    if (CountLanes(source) == length) return source;
    hlo::Dims from = hlo::Sequence(0, std::min(length, CountLanes(source)));
    from.resize(length, kNone);
    return Shuffle(source, from);
  }

  // Of contiguous loads or stores.
  Index Address(const Unit& unit, int64_t length) {
    const Node& node = packing_.First(unit);
    Index offset = node.offset - FirstLane(unit) + Index::Lanes(length);
    const NodeId base = node.base();
    if (base == kNone) return offset;
    return offset + b_.Variable(Get({base}), graph_[base].range.value_or(
                                                 hlo::Range{0, buffers_[node.buffer].size}));
  }

  // Reads past the last lane that matters only where that is in bounds, and waits for no store.
  Value Load(const Unit& unit) {
    const Node& node = packing_.First(unit);
    const Buffer& buffer = buffers_[node.buffer];
    Index offset = Address(unit, std::ssize(unit));
    if (graph_.buffers()[node.buffer].changes || !offset.range().Within(buffer.size)) {
      offset = Address(unit, UsedLength(unit));
    }
    const Value loaded = elementwise_.FromStorage(b_.Load(buffer, offset), node.element);
    if (CountLanes(loaded) == 1) return b_.Spread(loaded, std::ssize(unit));
    return Resize(loaded, std::ssize(unit));
  }

  KernelBuilder& b_;
  ArithmeticFeatures features_;
  ElementwiseEmitter elementwise_;
  const ScalarGraph& graph_;
  const Packing& packing_;
  std::vector<Buffer> buffers_;
  ScopedMap<Unit, Value> values_;
  ScopedMap<Value, std::pair<Value, Value>> angles_;
};

}  // namespace

void EmitUnrolled(KernelBuilder& builder, hlo::FusionOp fusion, mlir::ValueRange pointers,
                  ArithmeticFeatures features, int64_t vector_bytes) {
  ScalarGraph graph(fusion.getLoc());
  Unroller(graph).Run(fusion);
  const Packing packing(graph, vector_bytes);
  GraphEmitter(builder, features, graph, packing).Run(pointers);
}

}  // namespace graphcc::codegen
