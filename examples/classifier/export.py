"""Writes a pretrained ResNet-50 to classifier.onnx, and the names of its classes to labels.txt."""

import pathlib

import timm
import torch

network = timm.create_model("resnet50.a1_in1k", pretrained=True)
torch.onnx.export(
    torch.nn.Sequential(network, torch.nn.Softmax(dim=1)).eval(),
    (torch.zeros(1, 3, 224, 224),),
    "classifier.onnx",
    input_names=["image"],
    output_names=["probabilities"],
)

classes = timm.data.ImageNetInfo()
labels = (classes.index_to_description(index) for index in range(classes.num_classes()))
pathlib.Path("labels.txt").write_text("".join(f"{label}\n" for label in labels))
