#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fulldo/compiled_model.hpp"
#include "python/src/interpreter.hpp"
#include "python/src/name_cache.hpp"
#include "python/src/pool.hpp"

namespace fulldo::python {

/// A model that Python's threads share, with its names as Python's texts. Only compiled() may be
/// used without the GIL.
class Engine {
 public:
  explicit Engine(CompiledModel model) : model_(std::move(model)) {}
  Engine(Model model, std::uint64_t max_memory_bytes)
      : model_(std::move(model), max_memory_bytes) {}
  Engine(Engine&&) = default;
  Engine(const Engine&) = delete;

  [[nodiscard]] const CompiledModel& compiled() const { return model_; }
  [[nodiscard]] const Model& model() const { return model_.model(); }
  [[nodiscard]] const Network& network() const { return network_; }
  [[nodiscard]] std::uint64_t max_memory_bytes() const { return model_.max_memory_bytes(); }
  /// Another model under the same limit.
  [[nodiscard]] Engine with(Model model) const { return Engine(model_.with(std::move(model))); }

  /// Each text is made once, since results repeat them, and it keeps its hash.
  [[nodiscard]] nb::object name(VariableId variable) const {
    return text(index(variable), network_[variable].name);
  }
  [[nodiscard]] nb::object name(VariableId variable, State state) const {
    const auto number = static_cast<std::size_t>(state);
    return text(network_.size() + network_.state_offset(variable) + number,
                network_[variable].states[number]);
  }
  /// A new dict of every variable in its first state. Changing that is several times quicker than
  /// filling an empty one.
  [[nodiscard]] nb::dict first_states() const;

  /// It may still hold an earlier call's findings.
  [[nodiscard]] Pool<Query>::Lease spare_query() { return queries_.take(network()); }
  [[nodiscard]] NameCache& findings_seen() { return findings_seen_; }

 private:
  [[nodiscard]] nb::object text(std::size_t place, const std::string& name) const {
    const bool is_made = place < texts_.size() && texts_[place].is_valid();
    return is_made ? texts_[place] : nb::borrow(new_text(place, name));
  }
  [[nodiscard]] nb::handle new_text(std::size_t place, const std::string& name) const;

  CompiledModel model_;
  Network network_ = model_.network();
  Pool<Query> queries_;
  NameCache findings_seen_;
  /// The variables' names, and then the states'.
  mutable std::vector<nb::object> texts_;
  mutable nb::object first_states_;
};

/// Options under which Ctrl-C stops the reading, and its notes become warnings.
[[nodiscard]] ReadOptions reading_within(std::uint64_t max_memory_bytes);

/// The Resources of one call: Ctrl-C stops it, and its notes become warnings.
class Call {
 public:
  /// `progress` is None, or a Python function of a stage and the fraction of it done.
  explicit Call(unsigned threads, nb::handle progress = nb::none());
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  [[nodiscard]] const Resources& resources() const { return resources_; }

 private:
  Signals signals_;
  nb::handle progress_;
  Resources resources_;
};

}  // namespace fulldo::python
