#pragma once

// The parts of the exported C that hold no arithmetic. In their text, '$' stands for the prefix and
// '@' for the prefix in capitals, until with_prefix().

#include <string>
#include <string_view>

#include "compiler/src/export/c_arithmetic.hpp"
#include "fulldo/circuit.hpp"
#include "fulldo/network.hpp"
#include "fulldo/scope.hpp"

namespace fulldo::compiler {

/// Throws Error unless every name that starts with `prefix` is valid and free in C and in C++.
void check_prefix(std::string_view prefix);

[[nodiscard]] std::string with_prefix(std::string_view text, std::string_view prefix);

/// The start of the name of the function for `question`, and of its static parts.
[[nodiscard]] std::string_view function_name(Question question);

constexpr std::string_view kCheckedProduct = "$_times";

class CInterface {
 public:
  /// Both must outlive it.
  CInterface(const Network& network, const Scope& scope, bool takes_interventions)
      : network_(network), scope_(scope), takes_interventions_(takes_interventions) {}

  [[nodiscard]] std::string header() const;
  /// What the functions share: the names, and the checks.
  [[nodiscard]] std::string preamble(bool has_checked_products) const;
  [[nodiscard]] std::string function(Question question, const CArithmetic& arithmetic) const;

 private:
  [[nodiscard]] std::string signature(Question question) const;
  [[nodiscard]] std::size_t answer_count(Question question) const;
  [[nodiscard]] std::string names() const;
  [[nodiscard]] std::string validation() const;

  const Network& network_;
  const Scope& scope_;
  bool takes_interventions_;
};

}  // namespace fulldo::compiler
