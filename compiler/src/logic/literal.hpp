#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>

namespace fulldo::logic {

/// A node of a logic graph or a decision diagram, or its negation. Node 0 is the constant true.
struct Literal {
  [[nodiscard]] static constexpr Literal of(std::uint32_t node) { return {2 * node}; }

  [[nodiscard]] constexpr std::uint32_t node() const { return code / 2; }
  [[nodiscard]] constexpr bool is_negated() const { return code % 2 != 0; }
  [[nodiscard]] constexpr bool is_constant() const { return code < 2; }
  [[nodiscard]] constexpr Literal operator!() const { return {code ^ 1U}; }
  [[nodiscard]] constexpr Literal negated_if(bool condition) const {
    return {code ^ static_cast<std::uint32_t>(condition)};
  }

  auto operator<=>(const Literal&) const = default;

  std::uint32_t code = 0;
};

constexpr Literal kTrue = {0};
constexpr Literal kFalse = {1};

/// A hash whose low bits are all usable.
constexpr std::size_t mixed(Literal first, Literal second, std::uint32_t third = 0) {
  return (first.code * 0x9e3779b97f4a7c15U + second.code * 0xbf58476d1ce4e5b9U +
          third * 0x94d049bb133111ebU) >>
         32U;
}

}  // namespace fulldo::logic
