#include "backends/gpu/matrix/tensor_core.h"

#include "backends/gpu/target.h"
#include "llvm/ADT/Sequence.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

namespace graphcc::gpu {
namespace {

namespace arith = mlir::arith;
using codegen::KernelBuilder;
using codegen::Values;
using hlo::Index;
using mlir::Value;

constexpr unsigned kGlobalAddressSpace = 1;

void Call(KernelBuilder& b, const llvm::Twine& name, mlir::ValueRange arguments) {
  b.create<mlir::LLVM::CallIntrinsicOp>(b.getStringAttr("llvm.nvvm." + name), arguments);
}

Value Call(KernelBuilder& b, const llvm::Twine& name, mlir::ValueRange arguments,
           mlir::Type result) {
  return b
      .create<mlir::LLVM::CallIntrinsicOp>(result, b.getStringAttr("llvm.nvvm." + name), arguments)
      .getResult(0);
}

Values CallForFour(KernelBuilder& b, const llvm::Twine& name, mlir::ValueRange arguments,
                   mlir::Type each) {
  const Value all =
      Call(b, name, arguments,
           mlir::LLVM::LLVMStructType::getLiteral(b.getContext(), {each, each, each, each}));
  return llvm::map_to_vector(llvm::seq<int64_t>(4), [&](int64_t i) -> Value {
    return b.create<mlir::LLVM::ExtractValueOp>(all, i);
  });
}

Index Lane(Grid& grid) { return grid.Thread() % kWarpSize; }

// Gives a register for each quarter of an operand that is 16 wide and one product deep.
Values LoadQuarters(Grid& grid, const SharedTile& tile, Along along, const Index& row,
                    const Index& column, bool is_depth_first) {
  KernelBuilder& b = grid.builder();
  const auto free = [&](const Index& quarter) {
    return (is_depth_first ? quarter / 2 : quarter % 2) * 8;
  };
  const auto depth = [&](const Index& quarter) {
    return (is_depth_first ? quarter % 2 : quarter / 2) * (MmaDepth(tile.element()) / 2);
  };
  const Index lane = Lane(grid);
  const bool is_tf32 = tile.element().isF32();
  Values words;
  if (along == Along::kDepth) {
    words = CallForFour(b, "ldmatrix.sync.aligned.m8n8.x4.b16",
                        tile.Address(b, row + free(lane / 8) + lane % 8, column + depth(lane / 8)),
                        b.getI32Type());
  } else if (!is_tf32) {
    words = CallForFour(b, "ldmatrix.sync.aligned.m8n8.x4.trans.b16",
                        tile.Address(b, row + depth(lane / 8) + lane % 8, column + free(lane / 8)),
                        b.getI32Type());
  } else {
    // ldmatrix transposes only 16-bit elements.
    for (int64_t quarter = 0; quarter < 4; ++quarter) {
      words.push_back(
          tile.Load(b, row + depth(quarter) + lane % 4, column + free(quarter) + lane / 4));
    }
  }
  if (!is_tf32) return words;
  return llvm::map_to_vector(words, [&](Value word) {
    return Call(b, "f2tf32.rna", b.createOrFold<arith::BitcastOp>(b.getF32Type(), word),
                b.getI32Type());
  });
}

}  // namespace

Fragment MultiplyAdd(KernelBuilder& b, mlir::Type element, mlir::ValueRange left,
                     mlir::ValueRange right, mlir::ValueRange sums) {
  Values arguments(left);
  llvm::append_range(arguments, right);
  llvm::StringRef name = element.isF32() ? "mma.m16n8k8.row.col.tf32" : "mma.m16n8k16.row.col.bf16";
  if (element.isF16()) {
    name = "mma.m16n8k16.row.col.f32.f32";
    for (Value& word : arguments) {
      word = b.create<mlir::LLVM::BitcastOp>(mlir::VectorType::get(2, element), word);
    }
  }
  llvm::append_range(arguments, sums);
  return CallForFour(b, name, arguments, b.getF32Type());
}

Index RowOfSum(Grid& grid, int64_t number) { return Lane(grid) / 4 + number / 2 * 8; }
Index ColumnOfSum(Grid& grid, int64_t number) { return Lane(grid) % 4 * 2 + number % 2; }

Value PackPair(KernelBuilder& b, mlir::Type element, Value first, Value second) {
  const Value pair = b.Pack({first, second});
  return b.create<mlir::LLVM::BitcastOp>(
      b.getI32Type(), b.create<arith::TruncFOp>(mlir::VectorType::get(2, element), pair));
}

Fragment LoadLeftFragment(Grid& grid, const SharedTile& tile, Along along, const Index& row,
                          const Index& column) {
  return LoadQuarters(grid, tile, along, row, column, /*is_depth_first=*/false);
}

std::array<Fragment, 2> LoadRightFragments(Grid& grid, const SharedTile& tile, Along along,
                                           const Index& row, const Index& column) {
  const Values words = LoadQuarters(grid, tile, along, row, column, /*is_depth_first=*/true);
  return {Fragment{words[0], words[1]}, Fragment{words[2], words[3]}};
}

void CopyAsync(KernelBuilder& b, Value to, Value from, int64_t bytes, Value is_inside) {
  Values arguments = {to, b.create<mlir::LLVM::AddrSpaceCastOp>(
                              b.getType<mlir::LLVM::LLVMPointerType>(kGlobalAddressSpace), from)};
  if (is_inside) {
    arguments.push_back(b.create<arith::SelectOp>(is_inside, b.Integer(bytes, b.getI32Type()),
                                                  b.Integer(0, b.getI32Type())));
  }
  // Only whole pieces can go past the first-level cache.
  const llvm::StringRef cache = bytes == kVectorBytes ? "cg" : "ca";
  Call(b, "cp.async." + cache + ".shared.global." + llvm::Twine(bytes) + (is_inside ? ".s" : ""),
       arguments);
}

void CommitCopies(KernelBuilder& b) { Call(b, "cp.async.commit.group", {}); }

void WaitForCopies(KernelBuilder& b, int64_t pending) {
  Call(b, "cp.async.wait.group", b.Integer(pending, b.getI32Type()));
}

}  // namespace graphcc::gpu
