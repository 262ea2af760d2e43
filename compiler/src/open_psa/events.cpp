#include "compiler/src/open_psa/events.hpp"

#include <fmt/format.h>

#include <utility>

#include "circuits/support/validation.hpp"
#include "compiler/src/formats/tidy_details.hpp"
#include "fulldo/limits.hpp"

namespace fulldo::open_psa {
namespace {

Formula negation(Formula formula) {
  Formula negated{Connective::kNot};
  negated.operands.push_back(std::move(formula));
  return negated;
}

/// `places` has, for each event, one more than its place among the parents, or 0.
void number_by_parents(Formula& formula, std::vector<VariableId>& parents,
                       std::vector<std::uint32_t>& places) {
  for (Formula& operand : formula.operands) number_by_parents(operand, parents, places);
  if (formula.connective != Connective::kIs) return;
  std::uint32_t& place = places[formula.parent];
  if (place == 0) {
    parents.push_back(VariableId{formula.parent});
    place = static_cast<std::uint32_t>(parents.size());
  }
  formula.parent = place - 1;
}

/// Each of the two counts repeats the operands, so nested ones would double at every depth.
void check_flat(const Element& cardinality, std::span<const Formula> operands) {
  for (const Formula& operand : operands) {
    const bool is_negation = operand.connective == Connective::kNot;
    if ((is_negation ? operand.operands.front() : operand).operands.empty()) continue;
    cardinality.fail("<cardinality> holds a nested formula; make that a gate of its own");
  }
}

}  // namespace

Formula constant_formula(bool value) { return {value ? Connective::kAnd : Connective::kOr}; }

std::uint32_t Events::declare(const Element& element, const std::string& own_name,
                              bool is_private) {
  const std::uint32_t event = names_.define(element, own_name, is_private);
  element.source->with_place(element.xml.position(),
                             [&] { check_limit(names_.size(), kMaxVariables, "variables"); });
  element.source->hold(element.xml.position(),
                       formats::kBytesForABareVariable + 3 * own_name.size());
  Variable& variable = variables_.emplace_back(Variable{names_[event].name, {"ok", "failed"}});
  variable.details.caption = element.label();
  if (!variable.details.caption.empty()) {
    static_cast<void>(formats::tidy_texts(variable.name, variable.states, variable.details));
  }
  return event;
}

std::uint32_t Events::add(const Element& origin, const std::string& name) {
  const bool is_taken = names_.find({}, name).has_value();
  return declare(origin, is_taken ? fmt::format("{}#{}", name, names_.size()) : name, false);
}

void Events::set_probability(std::uint32_t event, double probability) {
  variables_[event].parameters = {1 - probability, probability};
}

void Events::set_formula(std::uint32_t event, Formula formula) {
  variables_[event].mechanism = Mechanism::kLogic;
  variables_[event].formula = std::move(formula);
}

Formula Events::formula_of(const Element& element) const {
  if (element.is_one_of({"gate", "basic-event", "event", "house-event"})) {
    return Formula::is(names_.resolve(element));
  }
  if (element.is("constant")) return constant_formula(element.truth());
  const auto operands = [&](std::size_t least = 1, std::size_t most = kAnyNumber) {
    const std::vector<Element> parts = element.parts(least, most);
    std::vector<Formula> formulas;
    formulas.reserve(parts.size());
    for (const Element& part : parts) formulas.push_back(formula_of(part));
    return formulas;
  };
  using enum Connective;
  if (element.is("or")) return Formula::of(kOr, operands());
  if (element.is("and")) return Formula::of(kAnd, operands());
  if (element.is("not")) return Formula::of(kNot, operands(1, 1));
  if (element.is("xor")) return Formula::of(kXor, operands());
  if (element.is("nor")) return negation(Formula::of(kOr, operands()));
  if (element.is("nand")) return negation(Formula::of(kAnd, operands()));
  if (element.is("null")) return formula_of(element.only_part());
  if (element.is("atleast")) return Formula::at_least(element.whole_number("min"), operands());
  if (element.is("iff")) {
    // (a ↔ b) ↔ c, and so on, holds when an even number are false.
    Formula odd = Formula::of(kXor, operands());
    return odd.operands.size() % 2 == 0 ? negation(std::move(odd)) : std::move(odd);
  }
  if (element.is("imply")) {
    Formula either = Formula::of(kOr, operands(2, 2));
    either.operands.front() = negation(std::move(either.operands.front()));
    return either;
  }
  if (!element.is("cardinality")) element.refuse("an event or a static gate");
  const std::vector<Formula> counted = operands();
  check_flat(element, counted);
  return Formula::of(kAnd, {Formula::at_least(element.whole_number("min"), counted),
                            negation(Formula::at_least(element.whole_number("max") + 1, counted))});
}

std::vector<Variable> Events::finish() {
  std::vector<std::uint32_t> places(variables_.size());
  for (Variable& variable : variables_) {
    number_by_parents(variable.formula, variable.parents, places);
    for (const VariableId parent : variable.parents) places[index(parent)] = 0;
  }
  return std::move(variables_);
}

}  // namespace fulldo::open_psa
