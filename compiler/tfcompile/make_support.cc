#include "compiler/tfcompile/make_support.h"

#include <cstdint>
#include <tuple>

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace graphcc::tfcompile {
namespace {

constexpr uint8_t kBaseClass[] = {
#include "compiler/tfcompile/base_class.inc"
};
constexpr uint8_t kBasicTypes[] = {
#include "compiler/tfcompile/basic_types.inc"
};
constexpr uint8_t kEigenTensor[] = {
#include "compiler/tfcompile/eigen_tensor.inc"
};

std::string IncludeFolder(llvm::StringRef prefix) { return prefix.str() + "_include"; }

// One word for the shell, in the value of a Make variable.
std::string Quoted(llvm::StringRef path) {
  const auto is_plain = [](char c) {
    return llvm::isAlnum(c) || llvm::StringRef("/._-+@:,=").contains(c);
  };
  if (llvm::all_of(path, is_plain)) return path.str();
  std::string word = "'";
  for (char c : path) {
    if (c == '\'') word += "'\\'";
    if (c == '$') word += '$';
    if (c == '#') word += '\\';
    word += c;
  }
  return word + "'";
}

}  // namespace

std::vector<OutputFile> CompatibilityHeaders(llvm::StringRef prefix) {
  const auto file = [&](const char* path, llvm::ArrayRef<uint8_t> bytes) {
    return OutputFile{IncludeFolder(prefix) + "/" + path, llvm::toStringRef(bytes)};
  };
  return {file("tensorflow/compiler/tf2xla/xla_compiled_cpu_function.h", kBaseClass),
          file("tensorflow/core/platform/types.h", kBasicTypes),
          file("third_party/eigen3/unsupported/Eigen/CXX11/Tensor", kEigenTensor)};
}

std::string MakefileFragment(llvm::StringRef prefix) {
  llvm::SmallString<128> includes(IncludeFolder(prefix));
  // Without a working folder, a relative path is the best there is.
  std::ignore = llvm::sys::fs::make_absolute(includes);
  llvm::sys::path::remove_dots(includes);
  // The object holds no C++, so it suits either of libstdc++'s ABIs.
  return "INC = -I" + Quoted(includes) + "\nLIB = -L" +
         Quoted(llvm::sys::path::parent_path(includes)) + "\nCXXFLAGS =\n";
}

}  // namespace graphcc::tfcompile
