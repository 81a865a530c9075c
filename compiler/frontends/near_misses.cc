#include "compiler/frontends/near_misses.h"

#include "compiler/frontends/data_file.h"
#include "compiler/frontends/text.h"
#include "llvm/Support/Endian.h"

namespace graphcc {
namespace {

using llvm::StringLiteral;
using llvm::StringRef;

bool IsBlank(StringRef content) { return WithoutByteOrderMark(content).trim().empty(); }
bool IsZip(StringRef content) { return content.starts_with("PK\3\4"); }

// An archive ends with the list of its members. The start will do for a download that was cut
// short.
bool IsZipWith(StringRef content, StringRef member) {
  constexpr size_t kSearchedBytes = 1 << 20;
  return IsZip(content) && (content.take_front(1024).contains(member) ||
                            content.take_back(kSearchedBytes).contains(member));
}

bool IsKerasArchive(StringRef content) {
  return IsZipWith(content, "keras_version") || IsZipWith(content, "model.weights.h5");
}
bool IsExportedProgram(StringRef content) {
  return IsZipWith(content, "archive_format") || IsZipWith(content, "serialized_exported_program");
}
bool IsTorchScript(StringRef content) { return IsZipWith(content, "/constants.pkl"); }

// Before version 1.6, torch.save wrote a bare pickle that starts with this number.
bool IsTorchCheckpoint(StringRef content) {
  return IsZipWith(content, "/data.pkl") ||
         (content.starts_with("\x80") &&
          content.take_front(32).contains("\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19"));
}

// The length of a header in JSON, which is under 100 MB, and then that header.
bool IsSafetensors(StringRef content) {
  return content.substr(8).starts_with("{\"") &&
         llvm::support::endian::read64le(content.data()) < 100'000'000;
}

bool IsNumpy(StringRef content) {
  return content.starts_with("\x93NUMPY") || IsZipWith(content, ".npy");
}
bool IsWebPage(StringRef content) {
  content = WithoutByteOrderMark(content).ltrim();
  return content.starts_with_insensitive("<!doctype html") ||
         content.starts_with_insensitive("<html");
}
bool IsUtf16(StringRef content) {
  return content.starts_with("\xFF\xFE") || content.starts_with("\xFE\xFF");
}
bool IsHdf5(StringRef content) { return content.starts_with("\x89HDF"); }
bool IsTensorFlowLite(StringRef content) { return content.substr(4).starts_with("TFL3"); }
bool IsGguf(StringRef content) { return content.starts_with("GGUF"); }
bool IsGzip(StringRef content) { return content.starts_with("\x1f\x8b\x08"); }

constexpr StringLiteral kKerasAdvice =
    "load it in Keras, and compile the SavedModel that model.export(folder) writes";
constexpr StringLiteral kWeightsAdvice =
    "load the weights into their model, and export that: in PyTorch, with "
    "torch.onnx.export(model, inputs, \"model.onnx\")";
constexpr StringLiteral kUnpackAdvice = "if it holds a model, unpack it first";

struct Row {
  bool (*matches)(StringRef content);
  NearMiss miss;
};

// The first match decides.
constexpr Row kRows[] = {
    {IsBlank, {"empty"}},
    {IsLfsPointer, {"a Git LFS pointer", "fetch the model itself with 'git lfs pull'"}},
    {IsWebPage, {"a web page", "download the raw file, and not the page that shows it"}},
    {IsTensorFlowLite,
     {"a TensorFlow Lite model", "compile the SavedModel that it was converted from"}},
    {IsKerasArchive, {"a Keras archive", kKerasAdvice}},
    {IsHdf5, {"in the HDF5 format of Keras", kKerasAdvice}},
    {IsExportedProgram,
     {"a program from torch.export",
      "convert it with torch.onnx.export(torch.export.load(path), f=\"model.onnx\")"}},
    {IsTorchScript,
     {"a TorchScript module",
      "convert it with torch.onnx.export(torch.jit.load(path), inputs, \"model.onnx\", "
      "dynamo=False)"}},
    {IsTorchCheckpoint, {"a PyTorch checkpoint", kWeightsAdvice}},
    {IsSafetensors, {"in the safetensors format, which has weights but no graph", kWeightsAdvice}},
    {IsGguf, {"in the GGUF format, which has weights but no graph", kWeightsAdvice}},
    {IsNumpy, {"in NumPy's format for arrays", "arrays go after --inputs or --constant"}},
    {IsZip, {"a zip archive", kUnpackAdvice}},
    {IsGzip, {"compressed with gzip", kUnpackAdvice}},
    {IsUtf16, {"text in UTF-16", "save it as UTF-8"}},
};

}  // namespace

std::optional<NearMiss> FindNearMiss(StringRef content) {
  for (const Row& row : kRows) {
    if (row.matches(content)) return row.miss;
  }
  return std::nullopt;
}

}  // namespace graphcc
