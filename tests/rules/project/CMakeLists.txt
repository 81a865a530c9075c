# One library of each kind. The test gives `models` a space.

cmake_minimum_required(VERSION 3.18)
project(every_kind C)
find_package(graphcc REQUIRED)

graphcc_add_library(scale MODEL "my models/scale.onnx")
graphcc_add_library(counter MODEL "my models/counter" FLAGS --dim batch=1)
graphcc_add_library(shift MODEL "my models/sum.mlir" PREFIX plus
  FLAGS --constant "y=my models/y.npy" DEPENDS "my models/y.npy")
graphcc_add_library(steps WEIGHTS steps.weights
  ENTRIES "add=my models/sum.mlir" "again=my models/sum.mlir" "scale=my models/scale.onnx")

add_custom_command(OUTPUT ops.h
  COMMAND graphcc::graphcc gen-ops --ops "${PROJECT_SOURCE_DIR}/my models/ops.pbtxt" --header ops.h
  DEPENDS "my models/ops.pbtxt" VERBATIM)
add_library(kernels STATIC kernels.c ops.h)
target_include_directories(kernels PRIVATE "${PROJECT_BINARY_DIR}")
graphcc_add_library(reverse MODEL "my models/reverse.mlir" OPS "my models/ops.pbtxt")
target_link_libraries(reverse PRIVATE kernels)

graphcc_add_library(gpu MODEL "my models/sum.mlir" BACKEND cuda)
graphcc_add_library(gpu_with_cubins MODEL "my models/sum.mlir" BACKEND cuda PTXAS ptxas)

add_executable(main main.c)
target_link_libraries(main PRIVATE counter gpu reverse scale shift steps)
