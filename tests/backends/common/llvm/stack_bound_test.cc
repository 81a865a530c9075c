#include "backends/common/llvm/stack_bound.h"

#include <string>

#include "backends/common/llvm/machine_code.h"
#include "backends/common/llvm/target_machine.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/Support/SourceMgr.h"

namespace graphcc::codegen {
namespace {

using testing::HasSubstr;

class StackBoundTest : public testing::TestWithParam<const char*> {
 protected:
  // The bound for @root.
  static llvm::Expected<int64_t> Bound(llvm::StringRef text) {
    auto machine = llvm::cantFail(CreateTargetMachine(GetParam(), ""));
    llvm::LLVMContext context;
    llvm::SMDiagnostic diagnostic;
    auto module = llvm::parseAssemblyString(text, diagnostic, context);
    module->setTargetTriple(machine->getTargetTriple());
    module->setDataLayout(machine->createDataLayout());
    MachineCode code =
        llvm::cantFail(GenerateMachineCode(*module, *machine, llvm::CodeGenFileType::ObjectFile));
    return StackBound(*module->getFunction("root"), code.frame_bytes);
  }

  static std::string Refusal(llvm::StringRef text) { return toString(Bound(text).takeError()); }
};

TEST_P(StackBoundTest, FollowsTheDeepestChainOfFrames) {
  int64_t bound = llvm::cantFail(Bound(R"(
    define void @large() {
      %a = alloca [40000 x i8], align 64
      store volatile i8 0, ptr %a
      ret void
    }
    define void @small() {
      %a = alloca [20000 x i8]
      store volatile i8 0, ptr %a
      ret void
    }
    define void @root() {
      %a = alloca [10000 x i8]
      store volatile i8 0, ptr %a
      call void @large()
      call void @small()
      call void @large()
      ret void
    })"));
  EXPECT_GT(bound, 50000);
  EXPECT_LT(bound, 51000);
}

TEST_P(StackBoundTest, FollowsAPointerToEachFunctionThatItMayHold) {
  int64_t bound = llvm::cantFail(Bound(R"(
    @table = constant [2 x ptr] [ptr @candidate, ptr @of_another_type]
    define void @candidate() {
      %a = alloca [20000 x i8]
      store volatile i8 0, ptr %a
      ret void
    }
    define void @of_another_type(i32 %n) {
      %a = alloca [40000 x i8]
      store volatile i8 0, ptr %a
      ret void
    }
    define void @root(ptr %f) {
      call void %f()
      ret void
    })"));
  EXPECT_GT(bound, 20000);
  EXPECT_LT(bound, 21000);
}

TEST_P(StackBoundTest, RefusesWhatHasNoBound) {
  EXPECT_THAT(Refusal("define void @root() { call void @root() ret void }"),
              HasSubstr("recursive"));
  EXPECT_THAT(Refusal("define void @root(i64 %n) { %a = alloca i8, i64 %n ret void }"),
              HasSubstr("allocates stack"));
}

INSTANTIATE_TEST_SUITE_P(Targets, StackBoundTest,
                         testing::Values("x86_64-linux-gnu", "aarch64-linux-gnu"));

}  // namespace
}  // namespace graphcc::codegen
