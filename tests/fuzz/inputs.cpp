#include "tests/fuzz/inputs.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "fulldo/compile.hpp"
#include "fulldo/make_network.hpp"
#include "tests/fuzz/claims.hpp"

namespace fulldo::testing {

MemoryFile::MemoryFile(std::string_view bytes) : descriptor_(memfd_create("input", 0)) {
  expect(write(descriptor_, bytes.data(), bytes.size()) == std::ssize(bytes),
         "the input can be written");
}

MemoryFile::~MemoryFile() { close(descriptor_); }

const Circuit& clinic() {
  static const Circuit circuit = compile(make_network(
      "clinic",
      {{"Dose", {"1", "2.5", ">=7.5"}, {}, {0.2, 0.3, 0.5}},
       {"Fever", {"TRUE", "FALSE"}, {"Dose"}, {1, 0, 0.4, 0.6, 0.1, 0.9}},
       {"fever", {"NA", "=a, b"}, {"Fever"}, {0.7, 0.3, 0, 1}},
       {"Größe cm", {"low", "Low", "?"}, {}, {0.5, 0.25, 0.25}},
       {.name = "Cost",
        .states = {"small", "large", "huge"},
        .parameters = {0.5, 0.25, 0.25},
        .details = {.caption = "Cost (EUR)", .edges = {0, 1.5, 1200, HUGE_VAL}}},
       {.name = "Ward",
        .states = {"a", "b"},
        .parameters = {0.5, 0.5},
        .details = {
            .caption = "dose", .state_captions = {"East wing", "A"}, .levels = {-1, 10}}}}));
  return circuit;
}

std::string_view take_until(char separator, std::string_view& text) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

}  // namespace fulldo::testing
