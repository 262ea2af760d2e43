#include "fulldo/question.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "circuits/support/names.hpp"
#include "fulldo/strategy.hpp"
#include "model/front/room.hpp"
#include "model/src/share_out.hpp"

namespace fulldo {
namespace {

template <class Definition>
const Definition& definition_named(std::span<const Definition> all, std::string_view name,
                                   std::string_view noun) {
  const auto found = std::ranges::find(all, name, &Definition::name);
  if (found != all.end()) return *found;
  std::vector<std::string_view> names;
  for (const Definition& each : all) names.push_back(each.name);
  throw Error(Errc::kUnknownName,
              fmt::format("unknown {} {}; {}", noun, quote(name), suggest_name(name, names)));
}

}  // namespace

RowAnswerer Inquiry::for_rows(const RowsToCome& /*rows*/, const Resources& /*resources*/) const {
  throw Error(Errc::kInvalidArgument, "this question takes no table of cases; ask it once");
}

const SettingDefinition& QuestionDefinition::setting_named(std::string_view setting) const {
  return definition_named<SettingDefinition>(settings, setting, "setting");
}

const QuestionDefinition& question_named(std::string_view name) {
  return definition_named(all_questions(), name, "question");
}

std::unique_ptr<Inquiry> inquire(const QuestionDefinition& question, const CompiledModel& model,
                                 const Settings& settings, const Resources& resources) {
  for (const SettingDefinition& definition : question.settings) {
    const auto is_given = [&](std::string_view name) { return settings.has(name); };
    if (const auto missing = missing_setting(definition, is_given)) {
      throw Error(Errc::kInvalidArgument, fmt::format("{} needs {}", question.name, *missing));
    }
    for (const std::string_view other : definition.excludes) {
      if (!settings.has(definition.name) || !settings.has(other)) continue;
      throw Error(Errc::kInvalidArgument, fmt::format("{} cannot go with {}; leave one out",
                                                      setting(definition.name), setting(other)));
    }
  }
  if (model.network().diagram().empty()) return question.inquire(model, settings);
  if (question.takes_graph)
    return question.inquire(model.with({unsolved(model.network())}), settings);
  if (question.inquire_of_diagram != nullptr) {
    if (auto inquiry = question.inquire_of_diagram(model, settings)) return inquiry;
  }
  return question.inquire(model.with_decisions_made(resources), settings);
}

std::unique_ptr<Inquiry> inquire(
    std::string_view question, const CompiledModel& model,
    std::initializer_list<std::pair<std::string_view, std::string>> settings) {
  const QuestionDefinition& definition = question_named(question);
  std::map<std::string_view, std::vector<std::string>> texts;
  for (const auto& [name, text] : settings) texts[name].push_back(text);
  Settings values;
  for (const auto& [name, given] : texts) {
    const SettingDefinition& named = definition.setting_named(name);
    values.set(named.name, read_setting(named, given, &model.network()));
  }
  return inquire(definition, model, values);
}

Answer answer_rows(const RowAnswerer& answerer, std::size_t rows, const RowSource& source,
                   std::uint64_t max_memory_bytes, const Resources& resources) {
  const std::size_t chunk_rows = answerer.chunking.chunk_rows;
  const auto answer_chunk = [&](std::size_t first, const Resources& allowed) {
    std::vector<State> findings;
    std::vector<State> forced;
    return answerer.answer(source(first, std::min(chunk_rows, rows - first), findings, forced),
                           allowed);
  };
  if (rows <= chunk_rows) return answer_chunk(0, resources);

  // Rounds of a few chunks for each thread, so that few answers wait to be appended.
  const unsigned threads =
      threads_within(max_memory_bytes, answerer.thread_bytes, resources.threads);
  const std::size_t round_rows = 4 * threads * chunk_rows;
  std::optional<Answer> all;
  for (std::size_t first = 0; first < rows; first += round_rows) {
    if (resources.progress) {
      resources.progress("answering", static_cast<double>(first) / static_cast<double>(rows));
    }
    std::vector<Answer> round((std::min(round_rows, rows - first) + chunk_rows - 1) / chunk_rows);
    sharing::share_out(round.size(), threads, resources,
                       [&](std::size_t i, const Resources& allowed) {
                         round[i] = answer_chunk(first + i * chunk_rows, allowed);
                       });
    for (Answer& answer : round) {
      if (all) {
        all->append(answer);
      } else {
        all = std::move(answer);
      }
    }
    // The rows so far tell how large the whole will be.
    const std::size_t cells_in_a_row = all->cell_count() / all->statuses.size();
    room::check_table(max_memory_bytes, room::number_bytes(rows * cells_in_a_row));
  }
  return *std::move(all);
}

}  // namespace fulldo
