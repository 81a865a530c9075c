// Prints the table of gradient rules, so that a test can demand a case for each row.

#include "hlo/transforms/gradient/differentiate.h"
#include "llvm/Support/raw_ostream.h"

int main() {
  for (const llvm::StringRef op : graphcc::hlo::OpsWithGradientRules()) llvm::outs() << op << "\n";
}
