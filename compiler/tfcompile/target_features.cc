#include "compiler/tfcompile/target_features.h"

#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/TargetParser/SubtargetFeature.h"

namespace graphcc::tfcompile {

llvm::Expected<std::unique_ptr<llvm::TargetMachine>> WithFeatures(
    const llvm::TargetMachine& machine, llvm::StringRef features) {
  const llvm::Triple& triple = machine.getTargetTriple();
  const auto known = machine.getMCSubtargetInfo()->getAllProcessorFeatures();
  llvm::SubtargetFeatures all(machine.getTargetFeatureString());
  const llvm::SubtargetFeatures changes(features);
  for (llvm::StringRef change : changes.getFeatures()) {
    const auto is_named = [&](const auto& feature) { return change.drop_front() == feature.Key; };
    if (!llvm::SubtargetFeatures::hasFlag(change) || llvm::none_of(known, is_named)) {
      return llvm::createStringError("--target_features has '" + change +
                                     "', which is not + or - and a feature of " + triple.str());
    }
    all.AddFeature(change);
  }
  std::unique_ptr<llvm::TargetMachine> changed(machine.getTarget().createTargetMachine(
      triple, machine.getTargetCPU(), all.getString(), machine.Options,
      machine.getRelocationModel(), machine.getCodeModel(), machine.getOptLevel()));

  const llvm::StringRef needed = triple.isX86() ? "+64bit,+sse2,-soft-float" : "+neon";
  if (!changed->getMCSubtargetInfo()->checkFeatures(needed)) {
    return llvm::createStringError("--target_features '" + features + "' conflicts with " + needed +
                                   ", which graphcc's code needs");
  }
  return changed;
}

}  // namespace graphcc::tfcompile
