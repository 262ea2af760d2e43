#include "runtime/src/c/call.hpp"

#include <fmt/format.h>

#include "circuits/support/checks.hpp"
#include "fulldo/error.hpp"

namespace fulldo::c {
namespace {

static_assert(FULLDO_NONE == kNone && FULLDO_LIKELIHOOD == kLikelihood &&
              FULLDO_EVERY_STATE == kEveryState);

std::span<Wide> room(std::vector<Wide>& numbers, std::size_t count) {
  if (numbers.size() < count) numbers.resize(count);
  return {numbers.data(), count};
}

}  // namespace

Call::Call(fulldo_evaluator* handle, const fulldo_query* query)
    : handle_(required(handle, "'evaluator'")), network_(handle_.row.network()) {
  batch_.rows = required(query, "'query'").rows;
  batch_.findings = per_row(query->findings, query->finding_count, network_.size(), "'findings'");
  batch_.interventions = optional_per_row(query->interventions, query->intervention_count,
                                          network_.size(), "'interventions'");
  batch_.likelihoods = array(query->likelihoods, query->likelihood_count, "'likelihoods'");
  if (!batch_.likelihoods.empty()) {
    check_size("'likelihoods'", batch_.likelihoods.size(), network_.state_count());
  }
  handle_.asked.clear();
  for (const uint32_t variable : array(query->asked, query->asked_count, "'asked'")) {
    handle_.asked.push_back(VariableId{variable});
  }
}

void Call::check_count(std::size_t count, std::size_t width, std::string_view name) const {
  std::size_t expected = 0;
  if (!__builtin_mul_overflow(batch_.rows, width, &expected) && count == expected) return;
  throw Error(Errc::kInvalidArgument,
              fmt::format("{} has {} entries; it must have {} for each row, and 'rows' is {}", name,
                          count, width, batch_.rows));
}

const Query& Call::row(std::size_t number) const { return handle_.row.assign(batch_, number); }

const Query& Call::only_row() const {
  if (batch_.rows != 1) {
    throw Error(Errc::kInvalidArgument,
                fmt::format("'rows' is {}; ask this question of one row at a time", batch_.rows));
  }
  return row(0);
}

std::span<Wide> Call::evidence() const { return room(handle_.evidence, batch_.rows); }

std::span<Wide> Call::answers(std::size_t count) const { return room(handle_.answers, count); }

void convert(std::span<const Wide> numbers, fulldo_scale scale, std::span<double> out) {
  for (std::size_t i = 0; i < out.size(); ++i) out[i] = converted(numbers[i], scale);
}

}  // namespace fulldo::c
