#include "compiler/element_types.h"

#include <string>

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/raw_ostream.h"

namespace graphcc {
namespace {

constexpr ExternalType kTypes[] = {
    {"i1", GRAPHCC_BOOL, "uint8_t", 'b'},
    {"i4", GRAPHCC_I4, "int8_t", 'i'},
    {"i8", GRAPHCC_I8, "int8_t", 'i'},
    {"i16", GRAPHCC_I16, "int16_t", 'i'},
    {"i32", GRAPHCC_I32, "int32_t", 'i'},
    {"i64", GRAPHCC_I64, "int64_t", 'i'},
    {"ui4", GRAPHCC_U4, "uint8_t", 'u'},
    {"ui8", GRAPHCC_U8, "uint8_t", 'u'},
    {"ui16", GRAPHCC_U16, "uint16_t", 'u'},
    {"ui32", GRAPHCC_U32, "uint32_t", 'u'},
    {"ui64", GRAPHCC_U64, "uint64_t", 'u'},
    {"f16", GRAPHCC_F16, "uint16_t", 'f'},
    {"bf16", GRAPHCC_BF16, "uint16_t", 'V'},
    {"f32", GRAPHCC_F32, "float", 'f'},
    {"f64", GRAPHCC_F64, "double", 'f'},
    {"complex<f32>", GRAPHCC_COMPLEX64, "float", 'c'},
    {"complex<f64>", GRAPHCC_COMPLEX128, "double", 'c'},
    {"f8E3M4", GRAPHCC_F8E3M4, "uint8_t", 'V'},
    {"f8E4M3", GRAPHCC_F8E4M3, "uint8_t", 'V'},
    {"f8E4M3FN", GRAPHCC_F8E4M3FN, "uint8_t", 'V'},
    {"f8E4M3FNUZ", GRAPHCC_F8E4M3FNUZ, "uint8_t", 'V'},
    {"f8E4M3B11FNUZ", GRAPHCC_F8E4M3B11FNUZ, "uint8_t", 'V'},
    {"f8E5M2", GRAPHCC_F8E5M2, "uint8_t", 'V'},
    {"f8E5M2FNUZ", GRAPHCC_F8E5M2FNUZ, "uint8_t", 'V'},
    {"f8E8M0FNU", GRAPHCC_F8E8M0FNU, "uint8_t", 'V'},
};

}  // namespace

const ExternalType* FindExternalType(llvm::StringRef name) {
  for (const ExternalType& type : kTypes) {
    if (type.mlir_name == name) return &type;
  }
  return nullptr;
}

std::vector<llvm::StringRef> ExternalTypeNames() {
  std::vector<llvm::StringRef> names;
  for (const ExternalType& type : kTypes) names.push_back(type.mlir_name);
  return names;
}

const ExternalType& ExternalTypeOf(mlir::Type element) {
  std::string name;
  llvm::raw_string_ostream(name) << element;
  if (const ExternalType* type = FindExternalType(name)) return *type;
  llvm::reportFatalInternalError("no external form for " + llvm::Twine(name));
}

}  // namespace graphcc
