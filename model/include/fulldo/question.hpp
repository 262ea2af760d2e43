#pragma once

// Every question that the command and Python can ask, stated once: its settings, the circuit that
// it needs and the fields that it returns. docs/architecture.md says how to add one.

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fulldo/answer.hpp"
#include "fulldo/compiled_model.hpp"
#include "fulldo/page.hpp"
#include "fulldo/rows.hpp"
#include "fulldo/settings.hpp"

namespace fulldo {

/// Answers a table of cases, a chunk at a time.
struct RowAnswerer {
  Chunking chunking;
  /// The memory that each thread which answers may need.
  std::size_t thread_bytes = 0;
  /// Several threads may call it at once. With no rows it still gives every field.
  std::function<Answer(const Batch&, const Resources&)> answer;
};

/// A question, put to a model with its settings. Only the findings are still open.
class Inquiry {
 public:
  explicit Inquiry(CompiledModel model) : model_(std::move(model)) {}
  virtual ~Inquiry() = default;

  /// The model that answers. It has the variables and states of the one that was asked.
  [[nodiscard]] const CompiledModel& model() const { return model_; }
  [[nodiscard]] const Network& network() const { return model_.network(); }

  /// Where impossible evidence leaves the answer undefined, these two throw the Error that names
  /// the findings that conflict.
  [[nodiscard]] virtual Answer answer(const Query& query, const Resources& resources) const = 0;
  [[nodiscard]] virtual Page describe(const Query& query, const Resources& resources) const = 0;

  /// Compiles what the rows need. The result is valid while the inquiry lives. In it, impossible
  /// evidence is a case's status. Throws Error for a question that takes no rows.
  [[nodiscard]] virtual RowAnswerer for_rows(const RowsToCome& rows,
                                             const Resources& resources) const;

  /// Variables whose columns in a table are not findings, since the answer is about them.
  [[nodiscard]] virtual std::vector<VariableId> predicted() const { return {}; }

 private:
  CompiledModel model_;
};

/// What a question takes beside its settings.
enum class Input : std::uint8_t { kNothing, kOneQuery, kRows };

/// A use of a question, for its help.
struct Example {
  /// The model, and the values of positional settings.
  std::string_view subject;
  std::vector<Setting> settings;
};

struct QuestionDefinition {
  std::string_view name;
  std::string_view summary;
  Example example;
  Input input = Input::kRows;
  std::vector<SettingDefinition> settings;
  std::unique_ptr<Inquiry> (*inquire)(const CompiledModel&, const Settings&) = nullptr;
  /// Whether it has a list kApart.
  bool sets_rows_apart = false;
  /// What it becomes on an influence diagram. Without one, or if that gives null, the question is
  /// put to the network in which each decision follows its best policy.
  std::unique_ptr<Inquiry> (*inquire_of_diagram)(const CompiledModel&, const Settings&) = nullptr;
  /// Whether it reads the arcs alone, so that its model may be a graph.
  bool takes_graph = false;

  /// Throws Error for a name that no setting has.
  [[nodiscard]] const SettingDefinition& setting_named(std::string_view setting) const;
};

[[nodiscard]] std::span<const QuestionDefinition> all_questions();

/// Throws Error for an unknown name, and suggests the nearest.
[[nodiscard]] const QuestionDefinition& question_named(std::string_view name);

/// Throws Error for a required setting that is missing, or two that exclude each other. It uses
/// `resources` only to solve a diagram.
[[nodiscard]] std::unique_ptr<Inquiry> inquire(const QuestionDefinition& question,
                                               const CompiledModel& model, const Settings& settings,
                                               const Resources& resources = {});

/// The same by name, with settings as they are typed, such as {"outcome", "Cancels=yes"}. Repeat a
/// name for more values. A flag's text is empty.
[[nodiscard]] std::unique_ptr<Inquiry> inquire(
    std::string_view question, const CompiledModel& model,
    std::initializer_list<std::pair<std::string_view, std::string>> settings = {});

/// Gives rows [first, first + count) of a table. It may build them in the two arrays, and several
/// threads may call it at once.
using RowSource = std::function<Batch(std::size_t first, std::size_t count,
                                      std::vector<State>& findings, std::vector<State>& forced)>;

/// Answers a table that is in memory, with a chunk on each thread that fits in `max_memory_bytes`.
/// Throws Error as soon as the first rows show that the whole answer would not fit.
[[nodiscard]] Answer answer_rows(const RowAnswerer& answerer, std::size_t rows,
                                 const RowSource& source, std::uint64_t max_memory_bytes,
                                 const Resources& resources);

/// Throws the Error that names a minimal set of the query's findings that conflict.
[[noreturn]] void reject_impossible(const CompiledModel& model, const Query& query,
                                    const Resources& resources);

}  // namespace fulldo
