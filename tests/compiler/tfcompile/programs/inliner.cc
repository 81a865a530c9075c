// LLVM's own runner on models/policy, as its inliner uses it.

#include <vector>

#include "InlinerSizeModel.h"
#include "check.h"
#include "llvm/Analysis/ReleaseModeModelRunner.h"
#include "llvm/IR/LLVMContext.h"

enum Feature { kBlocks, kNotInTheModel, kUsers, kThreshold };

int main() {
  const std::vector<llvm::TensorSpec> features = {
      llvm::TensorSpec::createSpec<int64_t>("callee_basic_block_count", {1}),
      llvm::TensorSpec::createSpec<int64_t>("callsite_height", {1}),
      llvm::TensorSpec::createSpec<int64_t>("callee_users", {1}),
      llvm::TensorSpec::createSpec<float>("threshold", {1})};
  llvm::LLVMContext context;
  llvm::ReleaseModeModelRunner<llvm::InlinerSizeModel> runner(context, features,
                                                              "inlining_decision");
  *runner.getTensor<int64_t>(kBlocks) = 7;
  *runner.getTensor<int64_t>(kNotInTheModel) = 1000;
  *runner.getTensor<float>(kThreshold) = 21.5F;
  *runner.getTensor<int64_t>(kUsers) = 3;
  EXPECT(runner.evaluate<int64_t>() == 1);
  *runner.getTensor<int64_t>(kUsers) = 4;
  EXPECT(runner.evaluate<int64_t>() == 0);
}
