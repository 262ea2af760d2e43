#include "fulldo/joint.hpp"

#include "model/front/cells.hpp"
#include "model/front/wording.hpp"
#include "model/src/questions/circuit_inquiry.hpp"
#include "model/src/questions/guesses.hpp"
#include "model/src/questions/questions.hpp"
#include "model/src/questions/records.hpp"
#include "model/src/questions/showing.hpp"

namespace fulldo::questions {
namespace {

class JointInquiry : public CircuitInquiry {
 public:
  JointInquiry(const CompiledModel& model, const Settings& settings)
      : CircuitInquiry(model), variables_(settings.variables("variables")) {
    // Past the fixed limit, this gives a better reason than the memory would.
    static_cast<void>(joint_scope(Query(network()), variables_));
  }

  [[nodiscard]] Need need(const Query& query) const override {
    return {joint_scope(query, variables_)};
  }
  [[nodiscard]] std::size_t cells_per_case() const override {
    return front::width_of(Extent::kEachSetting, network(), variables_);
  }
  /// Each entry's row, or its column's heading, names a state of every variable.
  [[nodiscard]] AnswerSize answer_size() const override {
    return {cells_per_case(), cells_per_case() * (variables_.size() + 2),
            "name fewer variables, or draw samples"};
  }

  [[nodiscard]] Answer evaluate(Evaluator& evaluator, const Batch& batch) const override {
    std::vector<Wide> all;
    const std::vector<Wide> evidence = for_each_query(network(), batch, [&](const Query& query) {
      Joint joint = joint_distribution(evaluator, query, variables_);
      joint.probabilities.resize(cells_per_case());
      all.insert(all.end(), joint.probabilities.begin(), joint.probabilities.end());
      return joint.evidence;
    });
    Answer found = with_evidence(evidence, variables_);
    add_numbers(found, {"probability", {}, Extent::kEachSetting, kGroup, "P"}, all, true);
    add_logarithm(found.cases, "log_probability", "probability", "log_P");
    return found;
  }

  [[nodiscard]] Page describe(const Query& query, const Resources& resources) const override {
    check_room_for_text();
    const Answer found = answer(query, resources);
    const std::vector<Quantity>& shares = found.cases.numbers("probability", kGroup);
    std::vector<Column> columns;
    columns.reserve(variables_.size() + 2);
    for (const VariableId id : variables_) columns.push_back({front::with_caption(network()[id])});
    for (std::size_t entry = 0; entry < shares.size(); ++entry) {
      auto column = columns.begin();
      for (const auto& [id, state] : front::setting_at(network(), variables_, entry)) {
        (column++)->cells.emplace_back(front::name_of(network(), {id, state}));
      }
    }
    columns.push_back(numbers("P(states | e)", shares));
    columns.push_back(bars(shares.size(), [&](std::size_t i) { return shares[i].value(); }));
    Page page = evidence_page(query, found);
    page.add_table(table_of(std::move(columns)));
    return page;
  }

 private:
  static constexpr std::string_view kGroup = "joint";

  std::vector<VariableId> variables_;
};

std::unique_ptr<Inquiry> inquire_joint(const CompiledModel& model, const Settings& settings) {
  return without_guesses({.together = settings.variables("variables")},
                         make<JointInquiry>(model, settings));
}

}  // namespace

QuestionDefinition joint_question() {
  SettingDefinition variables = variables_setting("The variables");
  variables.is_required = true;
  return {.name = "joint",
          .summary = "The joint distribution of a few variables",
          .example = {"sprinkler.bif Sprinkler Rain", {{"evidence", "Slippery=yes"}}},
          .settings = {variables},
          .inquire = inquire_joint};
}

}  // namespace fulldo::questions
