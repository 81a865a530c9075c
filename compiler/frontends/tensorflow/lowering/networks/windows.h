// The attributes that say how images are laid out, and how a window slides over them.

#pragma once

#include <cstddef>
#include <cstdint>

#include "compiler/frontends/tensorflow/lowering/site.h"
#include "hlo/builder/image.h"

namespace graphcc::tf::networks {

// The attribute `data_format`.
mlir::FailureOr<hlo::Channels> ReadChannels(const Site& site);

// The shape of a batch of images, or any other list with an entry for each of their dimensions.
struct Image {
  Image(llvm::ArrayRef<int64_t> shape, hlo::Channels channels);

  hlo::Dims Shape() const { return hlo::ImageShape(batch, depth, spatial, channels); }

  hlo::Channels channels;
  int64_t batch;
  int64_t depth;
  hlo::Dims spatial;
};

// Checks that `shape` has `spatial_rank` spatial dimensions.
mlir::FailureOr<Image> ReadImage(const Site& site, llvm::ArrayRef<int64_t> shape,
                                 int64_t spatial_rank);

// These have an entry for each dimension of the image. Without dilations, all are 1.
struct WindowLists {
  hlo::Dims sizes;
  hlo::Dims strides;
  hlo::Dims dilations;
};

struct Sliding {
  Image input;
  Image output;  // As deep as the input.
  hlo::Window window;
};

// Checks the lists, and adds the padding that the node asks for.
mlir::FailureOr<Sliding> ReadSliding(const Site& site, const Image& input, WindowLists lists);

// An input that gives the height and width of a result.
mlir::FailureOr<hlo::Dims> ReadImageSize(const Site& site, size_t input);

}  // namespace graphcc::tf::networks
