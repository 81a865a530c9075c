#include "backends/common/llvm/partitions.h"

#include <atomic>
#include <string>

#include "gtest/gtest.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"

namespace graphcc::codegen {
namespace {

// Each function calls the one before it, and loads a constant that can be folded.
std::string Chain(int functions) {
  std::string text = R"(
    $shared = comdat any
    %Pair = type { i32, i32 }
    @table = private unnamed_addr constant i32 7
    @count = internal global i32 0
    @last = constant ptr @f1
    @other_name = alias i32 (i32), ptr @f1
    define linkonce_odr hidden %Pair @shared() comdat { ret %Pair zeroinitializer }
    define internal i32 @f0(i32 %x) { ret i32 %x }
    !llvm.ident = !{!0}
    !0 = !{!"test"}
  )";
  for (int i = 1; i < functions; ++i) {
    text += llvm::formatv(R"(
      define internal i32 @f{0}(i32 %x) {{
        %pair = call %Pair @shared()
        %seven = load i32, ptr @table
        %y = call i32 @f{1}(i32 %seven)
        store i32 %y, ptr @count
        ret i32 %y
      })",
                          i, i - 1);
  }
  return text;
}

void FoldLoads(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& load : llvm::make_early_inc_range(llvm::instructions(function))) {
      if (llvm::Value* value = llvm::simplifyInstruction(&load, module.getDataLayout())) {
        load.replaceAllUsesWith(value);
        load.eraseFromParent();
      }
    }
  }
}

std::string Transformed(const std::string& text,
                        llvm::function_ref<void(llvm::Module&)> transform) {
  llvm::LLVMContext context;
  llvm::SMDiagnostic problem;
  const std::unique_ptr<llvm::Module> module = llvm::parseAssemblyString(text, problem, context);
  if (!module) return problem.getMessage().str();
  transform(*module);
  EXPECT_FALSE(llvm::verifyModule(*module, &llvm::errs()));
  std::string printed;
  llvm::raw_string_ostream(printed) << *module;
  return printed;
}

// Returns the number of partitions.
int ExpectSameAsInPlace(int functions) {
  std::atomic<int> partitions = 0;
  const std::string actual = Transformed(Chain(functions), [&](llvm::Module& module) {
    TransformInPartitions(module, [&](llvm::Module& part) {
      ++partitions;
      FoldLoads(part);
    });
  });
  const std::string expected = Transformed(Chain(functions), FoldLoads);
  EXPECT_NE(expected.find("call i32 @f1(i32 7)"), std::string::npos);
  EXPECT_TRUE(actual == expected) << actual.substr(0, 1000) << "\nis not\n"
                                  << expected.substr(0, 1000);
  return partitions;
}

TEST(Partitions, SmallModuleStaysWhole) { EXPECT_EQ(ExpectSameAsInPlace(100), 1); }

TEST(Partitions, LargeModuleEndsAsIfTransformedInPlace) { EXPECT_GT(ExpectSameAsInPlace(8000), 2); }

TEST(Partitions, LargeTableStaysBehind) {
  std::string text = Chain(8000) + "@many = constant [300 x ptr] [ptr @count";
  for (int i = 1; i < 300; ++i) text += ", ptr @count";
  text += "] define ptr @user() { ret ptr @many }";
  std::atomic<int> declarations = 0;
  const std::string actual = Transformed(text, [&](llvm::Module& module) {
    TransformInPartitions(module, [&](llvm::Module& part) {
      const llvm::GlobalVariable* table = part.getNamedGlobal("many");
      if (table != nullptr && !table->hasInitializer()) ++declarations;
    });
  });
  EXPECT_EQ(declarations, 1);
  EXPECT_TRUE(actual == Transformed(text, [](llvm::Module&) {}));
}

}  // namespace
}  // namespace graphcc::codegen
