#include "backends/common/llvm/weights.h"

#include <cstdint>
#include <vector>

#include "backends/common/program.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/IR/Constants.h"
#include "llvm/Object/COFF.h"
#include "llvm/Object/ELF.h"

namespace graphcc::codegen {
namespace {

constexpr llvm::StringLiteral kWeightsName = "graphcc.weights";
constexpr llvm::StringLiteral kElfSection = ".rodata.graphcc.weights";
constexpr llvm::StringLiteral kCoffSection = ".rdata$graphcc.weights";

// One string of bytes per weight, with zeros in the gaps.
llvm::Constant* LayOut(llvm::LLVMContext& context, const WeightLayout& layout) {
  llvm::Type* byte = llvm::Type::getInt8Ty(context);
  std::vector<llvm::Constant*> pieces;
  int64_t end = 0;
  auto pad_to = [&](int64_t offset) {
    if (offset < end) llvm::reportFatalInternalError("weights overlap");
    if (offset == end) return;
    pieces.push_back(llvm::ConstantAggregateZero::get(llvm::ArrayType::get(byte, offset - end)));
  };
  for (const Weight& weight : layout.weights()) {
    if (weight.value.bytes().empty()) continue;
    pad_to(weight.offset);
    llvm::StringRef bytes(weight.value.bytes().data(), weight.value.bytes().size());
    pieces.push_back(llvm::ConstantDataArray::getRaw(bytes, bytes.size(), byte));
    end = weight.offset + static_cast<int64_t>(bytes.size());
  }
  pad_to(layout.bytes());
  return llvm::ConstantStruct::getAnon(context, pieces, /*Packed=*/true);
}

// LLVM's classes for object files only read, but what they return lies in `file`.
template <typename Entry>
Entry& Writable(llvm::MutableArrayRef<char> file, const Entry& entry) {
  return reinterpret_cast<Entry&>(file[reinterpret_cast<const char*>(&entry) - file.data()]);
}

// These point the reserved section, and its symbol, at the bytes of `file` from `start` on.

template <typename Elf>
void AimElfSection(llvm::MutableArrayRef<char> file, size_t start) {
  const Elf elf = llvm::cantFail(Elf::create({file.data(), file.size()}));
  for (const auto& section : llvm::cantFail(elf.sections())) {
    if (llvm::cantFail(elf.getSectionName(section)) == kElfSection) {
      Writable(file, section).sh_offset = start;
      Writable(file, section).sh_size = file.size() - start;
    }
    if (section.sh_type != llvm::ELF::SHT_SYMTAB) continue;
    const llvm::StringRef names = llvm::cantFail(elf.getStringTableForSymtab(section));
    for (const auto& symbol : llvm::cantFail(elf.symbols(&section))) {
      if (llvm::cantFail(symbol.getName(names)) == kWeightsName) {
        Writable(file, symbol).st_size = file.size() - start;
      }
    }
  }
}

void AimCoffSection(llvm::MutableArrayRef<char> file, size_t start) {
  const auto coff = llvm::cantFail(
      llvm::object::COFFObjectFile::create({llvm::StringRef(file.data(), file.size()), ""}));
  for (const llvm::object::SymbolRef reference : coff->symbols()) {
    const llvm::object::COFFSymbolRef symbol = coff->getCOFFSymbol(reference);
    if (!symbol.isSectionDefinition() || llvm::cantFail(reference.getName()) != kCoffSection) {
      continue;
    }
    auto& section = Writable(file, *llvm::cantFail(coff->getSection(symbol.getSectionNumber())));
    section.PointerToRawData = start;
    section.SizeOfRawData = file.size() - start;
    Writable(file, *symbol.getSectionDefinition()).Length = file.size() - start;
  }
}

}  // namespace

llvm::GlobalVariable* DeclareWeights(llvm::Module& module) {
  auto* unsized = llvm::ArrayType::get(llvm::Type::getInt8Ty(module.getContext()), 0);
  auto* weights = new llvm::GlobalVariable(module, unsized, /*isConstant=*/true,
                                           llvm::GlobalValue::ExternalLinkage,
                                           /*Initializer=*/nullptr, kWeightsName);
  weights->setAlignment(llvm::Align(kBufferAlignment));
  return weights;
}

void DefineWeights(llvm::Module& module, const WeightLayout& layout) {
  llvm::GlobalVariable* weights = module.getNamedGlobal(kWeightsName);
  if (weights == nullptr) return;
  weights->replaceInitializer(LayOut(module.getContext(), layout));
  weights->setLinkage(llvm::GlobalValue::InternalLinkage);
}

void ReserveWeights(llvm::Module& module, const WeightLayout& layout) {
  const llvm::Triple& triple = module.getTargetTriple();
  if (!triple.isOSBinFormatELF() && !triple.isOSBinFormatCOFF()) {
    return DefineWeights(module, layout);
  }
  DefineWeights(module, {});
  if (llvm::GlobalVariable* weights = module.getNamedGlobal(kWeightsName)) {
    weights->setSection(triple.isOSBinFormatELF() ? kElfSection : kCoffSection);
    weights->setExternallyInitialized(true);  // Or a short copy from it would become zeros.
  }
}

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> AppendWeights(llvm::StringRef object,
                                                                  const WeightLayout& layout) {
  const llvm::file_magic format = llvm::identify_magic(object);
  if (format != llvm::file_magic::elf_relocatable && format != llvm::file_magic::coff_object) {
    return llvm::MemoryBuffer::getMemBufferCopy(object);
  }
  const size_t start = llvm::alignTo(object.size(), kBufferAlignment);
  auto file = llvm::WritableMemoryBuffer::getNewMemBuffer(start + layout.bytes());
  if (!file) return llvm::createStringError("there is not enough memory for the weights");
  llvm::copy(object, file->getBufferStart());
  for (const Weight& weight : layout.weights()) {
    llvm::copy(weight.value.bytes(), file->getBufferStart() + start + weight.offset);
  }
  if (format == llvm::file_magic::coff_object) {
    AimCoffSection(file->getBuffer(), start);
  } else if (llvm::object::getElfArchType(object).first == llvm::ELF::ELFCLASS64) {
    AimElfSection<llvm::object::ELF64LEFile>(file->getBuffer(), start);
  } else {
    AimElfSection<llvm::object::ELF32LEFile>(file->getBuffer(), start);
  }
  return file;
}

}  // namespace graphcc::codegen
