load("//build_tools/testing:script_test.bzl", "script_test")

[
    script_test(
        name = recording.removeprefix("recordings/").removesuffix(".npz"),
        srcs = [
            "replay_test.py",
            recording,
        ],
        command = ["python"],
        tools = ["//tools:graphcc"],
    )
    for recording in glob(["recordings/*.npz"])
]
