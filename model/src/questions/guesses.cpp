#include "model/src/questions/guesses.hpp"

#include <fmt/format.h>

#include <set>
#include <utility>

#include "model/front/cells.hpp"
#include "model/front/wording.hpp"
#include "model/src/deciding/plan_identifier.hpp"
#include "model/src/learning/identifier.hpp"

namespace fulldo::questions {
namespace {

std::vector<VariableId> or_measured(const Network& network,
                                    const std::optional<std::vector<VariableId>>& named) {
  if (!named) return {};
  std::vector<VariableId> variables = front::listed(network, *named);
  if (named->empty())
    std::erase_if(variables, [&](VariableId id) { return network[id].details.was_hidden; });
  return variables;
}

[[noreturn]] void reject_guess(std::string_view what, std::string_view other_remedy = "") {
  throw Error(Errc::kInvalidArgument,
              fmt::format("{} is not identified: with hidden variables, very different numbers fit "
                          "the model's cases equally well; {}fit it to cases that force the lever "
                          "or measure more",
                          what, other_remedy));
}

class GuessFinder {
 public:
  GuessFinder(const CompiledModel& model, const Subject& subject)
      : model_(model),
        subject_(subject),
        together_(or_measured(model.network(), subject.together)),
        each_(or_measured(model.network(), subject.each)),
        identifier_(model, {}) {}

  void check(const Batch& rows, std::size_t row) {
    identifier_.set_context(rows, row, subject_.is_of_findings);
    const bool acts = identifier_.context_acts() || subject_.swept || !subject_.had.empty();
    if (!acts || !checked_.insert(identifier_.context()).second) return;

    const Network& network = model_.network();
    // One test of them all usually saves a test of each.
    if (!is_identified(rows, row, each_)) {
      if (!is_identified(rows, row, {})) reject_guess("the answer");
      std::vector<VariableId> open = each_;
      std::erase_if(open, [&](VariableId id) { return is_identified(rows, row, {id}); });
      if (!open.empty()) {
        reject_guess("the answer for " + front::describe_few(network, open),
                     "ask about other variables by name, or ");
      }
    }
    if (!subject_.swept) return;
    std::vector<VariableId> open = front::listed(network, *subject_.swept);
    std::erase_if(open,
                  [&](VariableId id) { return identifier_.is_identified({{id, kEveryState}}); });
    if (!open.empty())
      reject_guess("the effect of " + front::describe_few(network, open), "name other levers, or ");
  }

 private:
  [[nodiscard]] bool is_identified(const Batch& rows, std::size_t row,
                                   std::vector<VariableId> outcomes) {
    outcomes.insert(outcomes.end(), together_.begin(), together_.end());
    if (subject_.had.empty()) {
      identifier_.set_outcomes(std::move(outcomes));
      return identifier_.is_identified({});
    }
    std::vector<Action> plan;
    plan.reserve(subject_.had.size());
    for (const auto& [lever, state] : subject_.had) plan.push_back({lever, state});
    return outcomes.empty() ||
           deciding::PlanIdentifier(model_, std::move(outcomes)).is_identified(rows, row, plan);
  }

  const CompiledModel& model_;
  const Subject& subject_;
  std::vector<VariableId> together_;
  std::vector<VariableId> each_;
  learning::Identifier identifier_;
  std::set<std::vector<State>> checked_;
};

class GuessRefusingInquiry : public Inquiry {
 public:
  GuessRefusingInquiry(Subject subject, std::unique_ptr<Inquiry> inner)
      : Inquiry(inner->model()), subject_(std::move(subject)), inner_(std::move(inner)) {}

  [[nodiscard]] Answer answer(const Query& query, const Resources& resources) const override {
    refuse_guesses(model(), subject_, query.batch());
    return inner_->answer(query, resources);
  }

  [[nodiscard]] Page describe(const Query& query, const Resources& resources) const override {
    refuse_guesses(model(), subject_, query.batch());
    return inner_->describe(query, resources);
  }

  [[nodiscard]] RowAnswerer for_rows(const RowsToCome& rows,
                                     const Resources& resources) const override {
    RowAnswerer answerer = inner_->for_rows(rows, resources);
    answerer.answer = [this, plain = std::move(answerer.answer)](const Batch& batch,
                                                                 const Resources& allowed) {
      refuse_guesses(model(), subject_, batch);
      return plain(batch, allowed);
    };
    return answerer;
  }

  [[nodiscard]] std::vector<VariableId> predicted() const override { return inner_->predicted(); }

 private:
  Subject subject_;
  std::unique_ptr<Inquiry> inner_;
};

}  // namespace

void refuse_guesses(const CompiledModel& model, const Subject& subject, const Batch& rows) {
  if (!learning::has_hidden(model.network())) return;
  GuessFinder finder(model, subject);
  for (std::size_t row = 0; row < rows.rows; ++row) finder.check(rows, row);
}

std::unique_ptr<Inquiry> without_guesses(Subject subject, std::unique_ptr<Inquiry> inner) {
  if (!learning::has_hidden(inner->network())) return inner;
  return std::make_unique<GuessRefusingInquiry>(std::move(subject), std::move(inner));
}

}  // namespace fulldo::questions
