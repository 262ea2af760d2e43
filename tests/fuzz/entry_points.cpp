// What libFuzzer calls.

#include <algorithm>
#include <cstdint>
#include <string>

#include "tests/fuzz/claims.hpp"
#include "tests/fuzz/section_mutator.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/fuzz/word_mutator.hpp"

namespace fulldo::testing {
namespace {

const FuzzTarget* chosen_target = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are libFuzzer's.

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* bytes, std::size_t size, std::size_t room);

/// The first argument is --TARGET, which libFuzzer passes over.
extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  expect(*argc > 1, "a target is named");
  chosen_target = &fuzz_targets().at(std::string((*argv)[1]).substr(2));
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  constexpr int kKeepOutOfTheCorpus = -1;
  const std::uint32_t kind = chosen_target->section_kind;
  if (kind != 0 && !has_section(std::as_bytes(std::span(bytes, size)), kind)) {
    return kKeepOutOfTheCorpus;
  }
  chosen_target->run({reinterpret_cast<const char*>(bytes), size});
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* bytes, std::size_t size,
                                               std::size_t room, unsigned seed) {
  const std::uint32_t kind = chosen_target->section_kind;
  if (kind == 0) {
    std::minstd_rand random(seed);
    std::string text(bytes, bytes + size);
    const bool is_text = !text.empty() && text.find('\0') == std::string::npos;
    if (!is_text || random() % 3 == 0) return LLVMFuzzerMutate(bytes, size, room);
    mutate_words(text, random);
    return text.copy(reinterpret_cast<char*>(bytes), room);
  }
  const std::vector<std::byte> image =
      mutate_section(std::as_bytes(std::span(bytes, size)), kind, seed, LLVMFuzzerMutate);
  if (image.empty() || image.size() > room) return size;
  std::ranges::copy(image, reinterpret_cast<std::byte*>(bytes));
  return image.size();
}

// NOLINTEND(readability-identifier-naming)

}  // namespace fulldo::testing
