// A text as word numbers. The kernel and the program both read it, and so agree on them.

#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <fstream>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

struct Corpus {
  // Words are separated by white space. Only the `max_words` most frequent are kept.
  Corpus(const std::string& path, size_t max_words) {
    std::ifstream file(path);
    if (!file) throw std::runtime_error("cannot read " + path);
    std::map<std::string, double> frequency;
    for (std::string word; file >> word;) {
      if (frequency[word]++ == 0) words.push_back(word);
    }
    std::stable_sort(words.begin(), words.end(),
                     [&](const auto& a, const auto& b) { return frequency[a] > frequency[b]; });
    words.resize(std::min(words.size(), max_words));
    for (const std::string& word : words) {
      numbers[word] = static_cast<int32_t>(counts.size());
      counts.push_back(frequency[word]);
    }

    file.clear();
    file.seekg(0);
    for (std::string word; file >> word;) {
      if (numbers.count(word) != 0) text.push_back(numbers[word]);
    }
    if (text.size() < 2) throw std::runtime_error(path + " has fewer than two words");
  }

  std::vector<std::string> words;  // The most frequent first.
  std::vector<double> counts;
  std::map<std::string, int32_t> numbers;
  std::vector<int32_t> text;
};
