"""Prints a small text in which the words of one topic occur together."""

import random

TOPICS = [
    ["cat", "dog", "horse", "sheep", "goat", "rabbit"],
    ["apple", "pear", "plum", "cherry", "grape", "melon"],
    ["red", "green", "blue", "yellow", "purple", "brown"],
    ["hammer", "saw", "drill", "chisel", "wrench", "pliers"],
    ["violin", "cello", "flute", "oboe", "harp", "trumpet"],
]

generator = random.Random(0)
for _ in range(1000):
    print(*generator.choices([*generator.choice(TOPICS), "the", "and"], k=16))
