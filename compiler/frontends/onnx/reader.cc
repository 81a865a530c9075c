#include "compiler/frontends/onnx/reader.h"

#include <set>

#include "compiler/frontends/onnx/catalog.h"
#include "compiler/frontends/onnx/importer.h"
#include "compiler/frontends/onnx/signature.h"
#include "compiler/frontends/onnx/survey.h"
#include "compiler/frontends/onnx/text.h"

namespace graphcc {

bool IsOnnxModel(llvm::StringRef content) {
  return onnx::IsModelProto(content) || onnx::IsModelText(content);
}

Model ReadOnnxModel(const ModelFile& source, const Extensions& extensions,
                    mlir::MLIRContext& context) {
  const mlir::Location location = source.Location(context);
  auto file = onnx::IsModelProto(source.content.getBuffer()) ? onnx::ParseModelProto(source)
                                                             : onnx::ParseModelText(source);
  if (!file) {
    mlir::emitError(location) << "cannot read the model: " << toString(file.takeError());
    return {};
  }
  const ::onnx::ModelProto& model = (*file)->model;
  if (const int64_t opset = onnx::ReadOpsets(model.opset_import()).lookup("");
      opset > onnx::kNewestOpset) {
    mlir::emitWarning(location) << "the model has opset " << opset << ", and is read as opset "
                                << onnx::kNewestOpset << ", the newest that graphcc knows";
  }
  if (failed(onnx::Survey(model, extensions.ops.get(), location))) return {};
  return {.module = onnx::DeclareMain(model.graph(), location),
          .deferred_body = [file = *file, extensions](mlir::OpBuilder& builder,
                                                      mlir::ValueRange inputs, InputValues values) {
            return onnx::ImportGraph(*file, extensions, builder, inputs, values);
          }};
}

std::vector<std::string> SupportedOnnxOps() {
  std::set<std::string> ops;
  for (const std::string& op : onnx::Schema::FunctionOps()) ops.insert(op);
  for (const onnx::Lowering& row : onnx::AllLowerings()) {
    if (row.domain.empty()) ops.insert(row.op.str());
  }
  return {ops.begin(), ops.end()};
}

}  // namespace graphcc
