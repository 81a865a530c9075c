# What exports the benchmarks' pretrained models. Unlike PyPI's, this PyTorch comes without CUDA.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - onnx=1.21.0
  - pip
  - python=3.12
  - pytorch-cpu=2.10.0
  - scikit-image=0.26.0
  - timm=1.0.27
  - transformers=5.17.0
  - pip:
      # conda-forge's 0.5.6 gives two convolutions of one input the same folded bias.
      - onnxscript==0.7.2
