// A team takes the steps in turn, and meets wherever one depends on another. All its members read a
// condition from memory, so they take every loop and branch together.

#include "backends/gpu/emitters/resident_emitter.h"

#include <set>

#include "backends/common/kernel/steps.h"
#include "backends/gpu/count_loops.h"
#include "backends/gpu/emitters/footprint.h"
#include "backends/gpu/emitters/team_emitter.h"
#include "llvm/ADT/TypeSwitch.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

namespace graphcc::gpu {
namespace {

namespace arith = mlir::arith;
using codegen::Place;
using hlo::Index;
using mlir::Value;

std::vector<Place> PlacesIn(const Resident& plan, codegen::Places& places) {
  std::set<Place> all;
  const auto add = [&](mlir::ValueRange values) {
    for (const Value value : values) all.insert(places.Of(value));
  };
  for (mlir::Operation* step : plan.steps) {
    step->walk<mlir::WalkOrder::PreOrder>([&](mlir::Operation* op) {
      if (codegen::IsStep(op) || mlir::isa<hlo::ReturnOp>(op)) {
        add(op->getOperands());
        add(op->getResults());
      }
      return mlir::isa<hlo::FusionOp>(op) ? mlir::WalkResult::skip() : mlir::WalkResult::advance();
    });
  }
  return {all.begin(), all.end()};
}

int64_t MirroredBytes(const Resident& plan) {
  int64_t total = 0;
  for (const auto& [place, bytes] : plan.mirrored)
    total += static_cast<int64_t>(llvm::alignTo(bytes, kVectorBytes));
  return total;
}

class ResidentEmitter {
 public:
  ResidentEmitter(const Resident& plan, const Target& target, codegen::Places& places,
                  std::map<Place, Value> globals, Team& team, Index row)
      : plan_(plan),
        target_(target),
        places_(places),
        globals_(std::move(globals)),
        team_(team),
        b_(team.grid().builder()),
        row_(std::move(row)) {}

  void Run() {
    if (plan_.mirrored.empty()) return EmitSteps(plan_.steps);
    const Value memory = team_.Allocate(MirroredBytes(plan_));
    int64_t offset = 0;
    for (const auto& [place, bytes] : plan_.mirrored) {
      mirrors_[place] = b_.Advance(memory, offset);
      offset += static_cast<int64_t>(llvm::alignTo(bytes, kVectorBytes));
    }
    const auto state = llvm::filter_to_vector(plan_.steps.front()->getResults(), [&](Value value) {
      return mirrors_.contains(places_.Of(value));
    });
    for (const Value value : state) Copy(value, globals_.at(places_.Of(value)), PointerTo(value));
    team_.Meet();
    EmitSteps(plan_.steps);
    for (const Value value : state) {
      if (!value.use_empty()) Copy(value, PointerTo(value), globals_.at(places_.Of(value)));
    }
  }

 private:
  Share ShareOf(Value value) const {
    return plan_.IsBatched(value) ? Share{row_, plan_.rows} : Share();
  }

  // A mirror holds only the team's share. This is where the whole tensor would start.
  Value PointerTo(Value value) {
    const Place place = places_.Of(value);
    const auto mirror = mirrors_.find(place);
    if (mirror == mirrors_.end()) return globals_.at(place);
    return b_.Advance(mirror->second, ShareOf(value).number * -plan_.BytesPerTeam(value));
  }

  void Copy(Value like, Value from, Value to) {
    const codegen::Buffer source = codegen::BufferFor(like, from);
    const Share share = ShareOf(like);
    const int64_t size = source.size / share.count;
    team_.ForEach(size, [&](const Index& i) {
      const Index offset = share.number * size + i;
      b_.Store(codegen::BufferFor(like, to), offset, b_.Load(source, offset));
    });
  }

  // No member may go on and overwrite the scalar before all have read it.
  Value Read(Value scalar) {
    const Value value = b_.Load(codegen::BufferFor(scalar, PointerTo(scalar)), 0);
    team_.Meet();
    return value;
  }

  void EmitBlock(mlir::Block& block) { EmitSteps(codegen::StepsOf(block)); }

  void EmitSteps(llvm::ArrayRef<mlir::Operation*> steps) {
    Footprint footprint(places_);
    const auto meet = [&] {
      if (!footprint.empty()) team_.Meet();
      footprint.Clear();
    };
    for (mlir::Operation* step : steps) {
      const bool is_control = mlir::isa<hlo::CaseOp, hlo::WhileOp>(step);
      if (is_control || footprint.ConflictsWith(step)) meet();
      if (!is_control) footprint.Add(step);
      llvm::TypeSwitch<mlir::Operation*>(step)
          .Case<hlo::CaseOp, hlo::CopyOp, hlo::FusionOp, hlo::WhileOp>(
              [&](auto typed) { Emit(typed); });
    }
    meet();
  }

  void Emit(hlo::FusionOp op) {
    const codegen::Values pointers =
        llvm::map_to_vector(codegen::TensorsOf(op), [&](Value x) { return PointerTo(x); });
    Kernel kernel(team_.grid(), target_, op, pointers);
    EmitShare(kernel, team_, ShareOf(op.getResult(0)));
  }

  void Emit(hlo::CopyOp op) { Copy(op, PointerTo(op.getOperand()), PointerTo(op)); }

  void Emit(hlo::WhileOp op) {
    if (const std::optional<int64_t> steps = KnownSteps(op)) {
      return b_.For(*steps, [&](const Index&) { EmitBlock(op.getBody().front()); });
    }
    const auto test = [&](mlir::ValueRange) -> Value {
      EmitBlock(op.getCond().front());
      const Value stored = Read(op.getCond().front().getTerminator()->getOperand(0));
      return b_.create<arith::CmpIOp>(arith::CmpIPredicate::ne, stored, b_.Zeros(b_.getI8Type()));
    };
    b_.While({}, test, [&](mlir::ValueRange) {
      EmitBlock(op.getBody().front());
      return codegen::Values();
    });
  }

  // An index that is out of range takes the last branch.
  void Emit(hlo::CaseOp op) {
    const auto number = [&](int64_t value) { return b_.Integer(value, b_.getI32Type()); };
    const Value index =
        b_.create<arith::MinUIOp>(Read(op.getIndex()), number(op.getNumRegions() - 1));
    for (mlir::Region& branch : op.getBranches()) {
      b_.If(b_.create<arith::CmpIOp>(arith::CmpIPredicate::eq, index,
                                     number(branch.getRegionNumber())),
            [&] { EmitBlock(branch.front()); });
    }
  }

  const Resident& plan_;
  const Target& target_;
  codegen::Places& places_;
  const std::map<Place, Value> globals_;
  std::map<Place, Value> mirrors_;
  Team& team_;
  codegen::KernelBuilder& b_;
  const Index row_;
};

}  // namespace

Launch EmitResident(const Resident& plan, KernelLibrary& library, codegen::Places& places) {
  const std::vector<Place> arguments = PlacesIn(plan, places);
  llvm::BitVector read_only;
  for (const Place& place : arguments) read_only.push_back(place.base == Place::Base::kWeights);
  const auto body = [&](Grid& grid, mlir::ValueRange pointers) {
    std::map<Place, Value> globals;
    for (auto [place, pointer] : llvm::zip_equal(arguments, pointers)) globals[place] = pointer;
    Team::ForTeams(grid, plan.rows, plan.team_size, MirroredBytes(plan) + plan.temporary_bytes,
                   [&](Team& team, const Index& row) {
                     ResidentEmitter(plan, library.target(), places, globals, team, row).Run();
                   });
  };
  return {library.Define("resident", arguments, read_only, body), arguments};
}

}  // namespace graphcc::gpu
