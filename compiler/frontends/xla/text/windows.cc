#include "compiler/frontends/xla/text/windows.h"

#include <cstdint>

#include "compiler/frontends/xla/text/values.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace graphcc::xla {
namespace {

// Calls `item` for each of the items in 1x2x3.
void ParseCrossedList(Scanner& in, llvm::function_ref<void()> item) {
  item();
  while (in.AcceptAdjacent("x")) item();
}

Window::Dimension* DimensionAt(Window* window, int index) {
  if (index < window->dimensions_size()) return window->mutable_dimensions(index);
  Window::Dimension* dimension = window->add_dimensions();
  dimension->set_stride(1);
  dimension->set_base_dilation(1);
  dimension->set_window_dilation(1);
  return dimension;
}

void ParseWindowField(Scanner& in, llvm::StringRef key, Window::Dimension* dimension) {
  const int64_t value = in.Integer();
  if (key == "size") return dimension->set_size(value);
  if (key == "stride") return dimension->set_stride(value);
  if (key == "lhs_dilate") return dimension->set_base_dilation(value);
  if (key == "rhs_dilate") return dimension->set_window_dilation(value);
  if (key == "rhs_reversal") return dimension->set_window_reversal(value != 0);
  if (key != "pad") return in.FailAt(key, "a window has no field '" + key + "'");
  dimension->set_padding_low(value);
  in.Expect("_");
  dimension->set_padding_high(in.Integer());
}

// A missing label is at -1, which the verifier refuses.
int64_t PositionOf(llvm::StringRef labels, char label) {
  return static_cast<int64_t>(labels.find(label));
}

void FindSpatialDimensions(llvm::StringRef labels, IntegerList* dimensions) {
  for (char digit = '0'; labels.contains(digit) && digit <= '9'; ++digit) {
    dimensions->Add(PositionOf(labels, digit));
  }
}

}  // namespace

void ParseSlice(Scanner& in, Instruction& instruction) {
  in.List("{}", [&] {
    SliceDimension* dimension = instruction.add_slice_dimensions();
    in.Expect("[");
    dimension->set_start(in.Integer());
    in.Expect(":");
    dimension->set_limit(in.Integer());
    dimension->set_stride(in.Accept(":") ? in.Integer() : 1);
    in.Expect("]");
  });
}

void ParsePadding(Scanner& in, Instruction& instruction) {
  // Nothing is printed for a scalar.
  if (instruction.shape().dimensions().empty()) return;
  ParseCrossedList(in, [&] {
    Padding::Dimension* dimension = instruction.mutable_padding()->add_dimensions();
    dimension->set_low(in.Integer());
    in.Expect("_");
    dimension->set_high(in.Integer());
    if (in.AcceptAdjacent("_")) dimension->set_interior(in.Integer());
  });
}

void ParseWindow(Scanner& in, Instruction& instruction) {
  Window* window = instruction.mutable_window();
  in.Record([&](llvm::StringRef key) {
    const int rank = window->dimensions_size();
    int count = 0;
    ParseCrossedList(in, [&] { ParseWindowField(in, key, DimensionAt(window, count++)); });
    if (rank == 0 || count == rank) return;
    in.FailAt(key, "the window has " + llvm::Twine(rank) + " dimensions, but its " + key + " has " +
                       llvm::Twine(count));
  });
}

void ParseDimensionLabels(Scanner& in, Instruction& instruction) {
  const auto [operands, output] = in.RawValue().split("->");
  const auto [input, kernel] = operands.split('_');
  ConvolutionDimensions* dimensions = instruction.mutable_convolution_dimensions();
  dimensions->set_input_batch(PositionOf(input, 'b'));
  dimensions->set_input_feature(PositionOf(input, 'f'));
  FindSpatialDimensions(input, dimensions->mutable_input_spatial());
  dimensions->set_kernel_input_feature(PositionOf(kernel, 'i'));
  dimensions->set_kernel_output_feature(PositionOf(kernel, 'o'));
  FindSpatialDimensions(kernel, dimensions->mutable_kernel_spatial());
  dimensions->set_output_batch(PositionOf(output, 'b'));
  dimensions->set_output_feature(PositionOf(output, 'f'));
  FindSpatialDimensions(output, dimensions->mutable_output_spatial());
}

}  // namespace graphcc::xla
