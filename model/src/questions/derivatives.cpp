#include <type_traits>

#include "fulldo/needed_scope.hpp"
#include "model/front/cells.hpp"
#include "model/front/wording.hpp"
#include "model/src/questions/circuit_inquiry.hpp"
#include "model/src/questions/guesses.hpp"
#include "model/src/questions/questions.hpp"
#include "model/src/questions/records.hpp"
#include "model/src/questions/showing.hpp"

namespace fulldo::questions {
namespace {

/// Lets the passes write an answer's cells, since copying so many takes half as long as they do.
std::span<Wide> as_wide(std::vector<Quantity>& cells) {
  static_assert(std::is_standard_layout_v<Quantity> && sizeof(Quantity) == sizeof(Wide));
  return {reinterpret_cast<Wide*>(cells.data()), cells.size()};
}

class DerivativesInquiry : public CircuitInquiry {
 public:
  DerivativesInquiry(const CompiledModel& model, const Settings& settings)
      : CircuitInquiry(model),
        asked_(settings.variables("variables")),
        kind_(settings.flag("polynomial") ? Derivative::kPolynomial : Derivative::kCausal) {}

  [[nodiscard]] Need need(const Query& query) const override {
    return {needed_scope(Question::kDerivatives, query.narrowest_scope(), asked_), true};
  }
  [[nodiscard]] std::size_t cells_per_case() const override {
    return 2 * parameter_count(network(), asked_);
  }
  [[nodiscard]] AnswerSize answer_size() const override {
    return {cells_per_case(), 2 * cells_per_case(), "name the variables that you need"};
  }
  [[nodiscard]] bool is_always_defined() const override { return true; }

  [[nodiscard]] Answer evaluate(Evaluator& evaluator, const Batch& batch) const override {
    const std::size_t parameters = parameter_count(network(), asked_);
    const std::size_t states = state_count(network(), asked_);
    std::vector<Quantity> theta(batch.rows * parameters);
    std::vector<Quantity> lambda(batch.rows * states);
    std::size_t row = 0;
    const std::vector<Wide> evidence = for_each_query(network(), batch, [&](const Query& query) {
      const std::size_t at = row++;
      return evaluator.derivatives(query, as_wide(theta).subspan(at * parameters, parameters),
                                   as_wide(lambda).subspan(at * states, states), kind_, asked_);
    });
    Answer found = with_evidence(evidence, asked_);
    std::vector<Field>& fields = found.cases.fields;
    fields.push_back({"theta", std::move(theta), Extent::kEachParameter, {}, "theta"});
    fields.push_back({"lambda", std::move(lambda), Extent::kEachState, {}, "lambda"});
    add_logarithm(found.cases, "log_theta", "theta", "log_theta");
    add_logarithm(found.cases, "log_lambda", "lambda", "log_lambda");
    return found;
  }

  [[nodiscard]] Page describe(const Query& query, const Resources& resources) const override {
    check_room_for_text();
    const Answer found = answer(query, resources);
    Column parameters{"Parameter"};
    Column indicators{"Indicator"};
    std::vector<Quantity> values;
    for (const VariableId id : front::listed(network(), asked_)) {
      const Variable& variable = network()[id];
      values.insert(values.end(), variable.parameters.begin(), variable.parameters.end());
      for (std::size_t parameter = 0; parameter < variable.parameters.size(); ++parameter) {
        parameters.cells.push_back(front::describe_parameter(network(), id, parameter));
      }
      for (State state = 0; state < std::ssize(variable.states); ++state) {
        indicators.cells.push_back(front::describe_state(network(), id, state));
      }
    }
    Page page = evidence_page(query, found);
    page.add_table(table_of({std::move(parameters), numbers("Value", values),
                             numbers("dP(e)/dtheta", found.cases.numbers("theta"))}));
    page.add_table(
        table_of({std::move(indicators), numbers("dP(e)/dlambda", found.cases.numbers("lambda"))}));
    return page;
  }

 private:
  std::vector<VariableId> asked_;
  Derivative kind_;
};

std::unique_ptr<Inquiry> inquire_derivatives(const CompiledModel& model, const Settings& settings) {
  return without_guesses({.is_of_findings = true}, make<DerivativesInquiry>(model, settings));
}

}  // namespace

QuestionDefinition derivatives_question() {
  return {
      .name = "derivatives",
      .summary = "The derivative of P(e) in every parameter and indicator",
      .example = {"sprinkler.bif Rain", {{"evidence", "Slippery=yes"}}},
      .settings = {variables_setting(),
                   {.name = "polynomial",
                    .help = "Give P(u, e), not 0, for a variable that cannot reach the evidence"}},
      .inquire = inquire_derivatives};
}

}  // namespace fulldo::questions
