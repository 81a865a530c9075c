// Large tiles reuse what they load, and small ones keep every multiprocessor busy. Each candidate
// gets an estimate of its time on an H100, and the fastest that fits the registers is taken.

#include "backends/gpu/matrix/tiling.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "backends/gpu/target.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/MathExtras.h"

namespace graphcc::gpu {
namespace {

// Depths are in units of four bytes here.
constexpr Tiling kTensorCoreTilings[] = {
    {128, 128, 32, 64, 64, 1, 3}, {128, 256, 16, 64, 64, 1, 4}, {256, 128, 16, 64, 64, 1, 4},
    {128, 128, 16, 64, 32, 1, 4}, {128, 64, 32, 32, 64, 1, 3},  {64, 128, 32, 32, 64, 1, 3},
    {64, 64, 32, 32, 32, 1, 4},   {64, 64, 16, 32, 32, 1, 4},   {128, 32, 16, 32, 32, 1, 4},
    {64, 32, 64, 32, 32, 2, 4},   {32, 64, 64, 32, 32, 2, 4},   {32, 32, 64, 32, 32, 4, 4},
    {32, 32, 16, 16, 16, 1, 4},   {64, 16, 32, 16, 16, 1, 4},   {16, 32, 128, 16, 32, 4, 4},
    {16, 16, 128, 16, 16, 4, 4},  {16, 16, 16, 16, 16, 1, 4},
};
constexpr Tiling kFmaTilings[] = {
    {128, 128, 16, 32, 64, 1, 3}, {128, 64, 16, 32, 64, 1, 3}, {64, 128, 16, 32, 64, 1, 3},
    {128, 64, 16, 32, 32, 1, 3},  {64, 64, 32, 32, 32, 2, 3},  {64, 64, 16, 32, 32, 1, 3},
    {64, 32, 32, 32, 32, 2, 4},   {32, 64, 32, 32, 32, 2, 4},  {32, 32, 64, 32, 32, 4, 4},
    {32, 32, 16, 16, 16, 1, 4},   {16, 32, 64, 16, 32, 4, 4},  {16, 16, 128, 16, 16, 8, 4},
    {64, 8, 32, 16, 8, 1, 4},     {8, 32, 128, 8, 32, 8, 4},   {8, 16, 128, 8, 16, 8, 4},
    {4, 16, 128, 4, 16, 8, 4},    {16, 16, 16, 16, 16, 1, 4},
};

// Of one multiprocessor.
constexpr int64_t kRegisters = 64 << 10;
constexpr int64_t kRegistersPerThread = 255;
constexpr int64_t kSharedBytes = 220 << 10;
constexpr int64_t kSchedulers = 4;
constexpr double kTensorCoreBytesPerCycle = 4400;  // Products, times the size of an operand.
constexpr double kFmaBytesPerCycle = 400;
constexpr double kSharedBytesPerCycle = 128;
constexpr double kCacheBytesPerCycle = 32;

constexpr double kFetchCycles = 800;
constexpr double kBarrierCycles = 60;
// For addresses and counters.
constexpr int64_t kOtherRegisters = 40;

double Real(int64_t count) { return static_cast<double>(count); }
int64_t Parts(int64_t whole, int64_t part) { return llvm::divideCeilSigned(whole, part); }

// The bytes of depth that a warp multiplies at once.
int64_t StepBytes(const MatrixProblem& problem) {
  return problem.uses_tensor_cores ? 2 * kVectorBytes : kVectorBytes;
}

Tiling FitDepth(const MatrixProblem& problem, Tiling tiling) {
  tiling.depth = tiling.depth * 4 / problem.element_bytes;
  const int64_t least = tiling.slices * StepBytes(problem) / problem.element_bytes;
  while (tiling.depth / 2 >= std::max(problem.depth, least)) tiling.depth /= 2;
  tiling.stages = std::min(tiling.stages, Parts(problem.depth, tiling.depth) + 1);
  return tiling;
}

// The sum of `each` over the pieces that one thread fetches for a stage.
int64_t SumOverPieces(const MatrixProblem& problem, const Tiling& tiling,
                      int64_t (*each)(const Fetching&)) {
  const auto side = [&](const Fetching& fetching, int64_t size) {
    return Parts(size * tiling.depth / fetching.lanes, tiling.threads()) * each(fetching);
  };
  return side(problem.left, tiling.rows) + side(problem.right, tiling.columns);
}

int64_t CountRegisters(const MatrixProblem& problem, const Tiling& tiling) {
  const int64_t sums =
      tiling.warp_rows * tiling.warp_columns / kWarpSize * Parts(problem.element_bytes, 4);
  const int64_t operands = problem.uses_tensor_cores ? (tiling.warp_rows + tiling.warp_columns) / 4
                                                     : tiling.warp_rows + tiling.warp_columns / 2;
  return sums + 2 * operands + kOtherRegisters +
         SumOverPieces(problem, tiling, [](const Fetching& f) { return f.registers; });
}

// What one stage of one block takes from its multiprocessor.
double CyclesPerStage(const MatrixProblem& problem, const Tiling& tiling) {
  const int64_t bytes = tiling.depth * problem.element_bytes;
  const double multiplying =
      Real(tiling.rows * tiling.columns * bytes) /
      (problem.uses_tensor_cores ? kTensorCoreBytesPerCycle : kFmaBytesPerCycle);
  const int64_t warps = tiling.threads() / kWarpSize;
  const double addressing =
      Real(SumOverPieces(problem, tiling, [](const Fetching& f) { return 2 + 3 * f.registers; }) *
           warps) /
      kSchedulers;
  // Without tensor cores, each lane needs its own copy of what it multiplies.
  const int64_t read = problem.uses_tensor_cores ? tiling.warp_rows + tiling.warp_columns
                                                 : 4 * tiling.warp_rows + 2 * tiling.warp_columns;
  const double sharing =
      Real((read * warps / tiling.slices + tiling.rows + tiling.columns) * bytes) /
      kSharedBytesPerCycle;
  const double fetching =
      Real((std::min(tiling.rows, problem.rows) + std::min(tiling.columns, problem.columns)) *
           bytes) /
      kCacheBytesPerCycle;
  // They overlap, though not perfectly.
  return std::cbrt(std::pow(multiplying + addressing, 3) + std::pow(sharing, 3) +
                   std::pow(fetching, 3));
}

Tiling Estimate(const MatrixProblem& problem, Tiling tiling) {
  const int64_t registers = CountRegisters(problem, tiling);
  const int64_t shared_bytes =
      (tiling.rows + tiling.columns) * tiling.depth * problem.element_bytes * tiling.stages;
  tiling.resident_blocks = std::clamp<int64_t>(
      std::min(kRegisters / (registers * tiling.threads()), kSharedBytes / shared_bytes), 1, 8);

  const int64_t blocks = Parts(
      problem.batch * Parts(problem.rows, tiling.rows) * Parts(problem.columns, tiling.columns),
      kMultiprocessors);
  const double stages = Real(Parts(problem.depth, tiling.depth));
  const double stage = CyclesPerStage(problem, tiling);
  const double storing = Real(tiling.rows * tiling.columns * tiling.slices) / 8;
  const double idle_schedulers =
      std::max(Real(kSchedulers * kWarpSize) / Real(tiling.threads()), 1.0);
  const double alone = 2 * kFetchCycles + storing +
                       stages * std::max(stage * idle_schedulers + kBarrierCycles,
                                         kFetchCycles / Real(tiling.stages - 1));
  const double busy = stages * stage + storing;
  // Blocks that share a multiprocessor fill each other's pauses.
  const auto wave = [&](int64_t count) {
    return count == 0 ? 0 : std::max(alone, Real(count) * busy + (alone - busy) / Real(count));
  };
  tiling.cycles = Real(blocks / tiling.resident_blocks) * wave(tiling.resident_blocks) +
                  wave(blocks % tiling.resident_blocks);
  // A tiling that spills is a last resort.
  if (registers > kRegistersPerThread) tiling.cycles *= Real(registers);
  return tiling;
}

}  // namespace

int64_t Tiling::threads() const {
  return rows / warp_rows * (columns / warp_columns) * slices * kWarpSize;
}

Tiling ChooseTiling(const MatrixProblem& problem) {
  Tiling best = {};
  best.cycles = std::numeric_limits<double>::infinity();
  for (const Tiling& candidate : problem.uses_tensor_cores ? llvm::ArrayRef(kTensorCoreTilings)
                                                           : llvm::ArrayRef(kFmaTilings)) {
    const Tiling tiling = Estimate(problem, FitDepth(problem, candidate));
    if (tiling.cycles < best.cycles) best = tiling;
  }
  return best;
}

}  // namespace graphcc::gpu
