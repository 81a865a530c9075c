#include "tests/fuzz/targets.h"

#include <algorithm>
#include <cstring>
#include <string>
#include <utility>

#include "backends/common/runtime/weights/header.h"
#include "compiler/arrays/array_files.h"
#include "compiler/custom_ops/reader.h"
#include "compiler/frontends/import.h"
#include "compiler/frontends/tensorflow/files/checkpoint.h"
#include "compiler/frontends/tensorflow/files/sorted_table.h"
#include "compiler/loading/input_shapes.h"
#include "compiler/loading/session.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/raw_ostream.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/Verifier.h"

namespace graphcc::fuzz {
namespace {

using llvm::StringRef;

std::string Write(const llvm::Twine& path, StringRef content) {
  std::error_code error;
  llvm::raw_fd_ostream(path.str(), error) << content;
  return path.str();
}

template <typename T>
Outcome OutcomeOf(llvm::Expected<T> result) {
  return llvm::errorToBool(result.takeError()) ? Outcome::kRefused : Outcome::kRead;
}

// ONNX's and TensorFlow's ops are lowered only once the shapes are fixed.
mlir::LogicalResult ImportAndSpecialize(Session& session) {
  mlir::FailureOr<Model> model = session.LoadModel({});
  if (failed(model)) return mlir::failure();
  const Signature signature = model->GetSignature();
  for (auto [i, input] : llvm::enumerate(signature.inputs)) {
    auto shape = llvm::to_vector(input.type.getShape());
    llvm::replace(shape, mlir::ShapedType::kDynamic, int64_t{2});
    if (failed(FixInputShape(model->MainFunction(), i, input, shape))) return mlir::failure();
  }
  if (failed(Specialize(*model, {}))) return mlir::failure();
  if (failed(mlir::verify(*model->module))) llvm::reportFatalInternalError("invalid IR was read");
  return mlir::success();
}

template <Format kFormat>
Outcome ReadModel(StringRef content, StringRef folder) {
  if (DetectFormat(content) != kFormat) return Outcome::kOtherFormat;
  std::string messages;
  llvm::raw_string_ostream errors(messages);
  Session session(Write(folder + "/model", content), errors);
  if (succeeded(ImportAndSpecialize(session))) return Outcome::kRead;
  if (messages.empty()) llvm::reportFatalInternalError("a model was refused without a message");
  return Outcome::kRefused;
}

Outcome ReadArrays(StringRef content, StringRef folder) {
  if (!content.starts_with("PK") && !content.starts_with("\x93")) return Outcome::kOtherFormat;
  const std::string path = Write(folder + "/arrays", content);
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  mlir::Builder b(&context);
  const mlir::Type elements[] = {b.getF32Type(), b.getI1Type(), b.getI4Type(), b.getI64Type(),
                                 mlir::ComplexType::get(b.getF32Type())};
  for (const mlir::Type element : elements) {
    const Port any_shape = {
        .name = "x",
        .type = mlir::RankedTensorType::get(mlir::ShapedType::kDynamic, element),
        .dimensions = {kAnyRank.str()}};
    if (OutcomeOf(ReadInputs(path, any_shape, Surplus::kAllowed)) == Outcome::kRead) {
      return Outcome::kRead;
    }
  }
  return Outcome::kRefused;
}

Outcome ReadOpDefinitions(StringRef content, StringRef folder) {
  if (!content.contains("version:")) return Outcome::kOtherFormat;
  return OutcomeOf(custom_ops::ReadDefinitions(Write(folder + "/ops", content)));
}

// Appends a block with a right checksum to a table, and gives the handle that locates it.
std::string AppendBlock(StringRef block, std::string& table) {
  std::string handle;
  llvm::raw_string_ostream out(handle);
  llvm::encodeULEB128(table.size(), out);
  llvm::encodeULEB128(block.size(), out);
  const std::string uncompressed = block.str() + '\0';
  table += uncompressed + "....";
  llvm::support::endian::write32le(&table[table.size() - 4], tf::MaskedChecksum(uncompressed));
  return handle;
}

std::string TableAround(StringRef block) {
  std::string table;
  const std::string handle = AppendBlock(block, table);
  const std::string entry = std::string{0, 0, static_cast<char>(handle.size())} + handle;
  std::string footer = std::string(2, 0) + AppendBlock(entry + std::string(4, 0), table);
  footer.resize(40);
  return table + footer + "\x57\xfb\x80\x8b\x24\x75\x47\xdb";
}

// Checksums would stop every change to an index, so the content is only its one block. The marker
// and then the data follow.
Outcome ReadCheckpoint(StringRef content, StringRef folder) {
  const auto [block, data] = content.split("<data>");
  if (block.size() == content.size()) return Outcome::kOtherFormat;
  OutcomeOf(tf::ReadSortedTable(data));
  const std::string index = TableAround(block);
  Write(folder + "/weights.index", index);
  Write(folder + "/weights.data-00000-of-00001", data);
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  auto checkpoint = tf::Checkpoint::Open((folder + "/weights").str(), context);
  if (!checkpoint) return OutcomeOf(std::move(checkpoint));
  Outcome best = Outcome::kRefused;
  const auto table = llvm::cantFail(tf::ReadSortedTable(index));
  for (const StringRef key : table.keys()) {
    for (const char* part : {"", "6 4 2,3:-"}) {
      best = std::min(best, OutcomeOf(checkpoint->Read({key.str(), part})));
    }
  }
  return best;
}

// An object expects one header. The file's own leads to the checks of its size and its data, and
// any other to the diagnosis.
Outcome ReadWeights(StringRef content, StringRef folder) {
  if (!content.starts_with("GRAPHCCW")) return Outcome::kOtherFormat;
  const std::string path = Write(folder + "/weights", content);
  const graphcc_options options = {.struct_size = sizeof(options), .weights_path = path.c_str()};
  runtime::WeightsHeader own = {};
  std::memcpy(&own, content.data(), std::min(content.size(), sizeof(own)));
  own.data_bytes %= uint64_t{1} << 40;
  for (const runtime::WeightsHeader& expected : {runtime::WeightsHeader{}, own}) {
    const runtime::WeightSource source = {.header = &expected};
    runtime::Weights weights = {};
    if (runtime::OpenWeights(source, options, weights) != GRAPHCC_OK) continue;
    runtime::CloseWeights(source, weights);
    return Outcome::kRead;
  }
  return Outcome::kRefused;
}

constexpr Target kTargets[] = {
    {"arrays", ReadArrays},
    {"bytecode", ReadModel<Format::kPortableArtifact>},
    {"checkpoint", ReadCheckpoint},
    {"hlo_proto", ReadModel<Format::kHloProto>},
    {"hlo_text", ReadModel<Format::kHloText>},
    {"jax_export", ReadModel<Format::kJaxExport>},
    {"onnx", ReadModel<Format::kOnnx>},
    {"op_definitions", ReadOpDefinitions},
    {"stablehlo", ReadModel<Format::kStablehloText>},
    {"tensorflow", ReadModel<Format::kTensorFlow>},
    {"weights", ReadWeights},
};

}  // namespace

llvm::ArrayRef<Target> Targets() { return kTargets; }

const Target* FindTarget(StringRef name) {
  const Target* found = llvm::find_if(kTargets, [&](const Target& x) { return x.name == name; });
  return found == std::end(kTargets) ? nullptr : found;
}

}  // namespace graphcc::fuzz
