#include "python/src/engine.hpp"

namespace fulldo::python {

nb::dict Engine::first_states() const {
  if (!first_states_.is_valid()) {
    nb::dict states;
    for (std::uint32_t i = 0; i < network().size(); ++i) {
      states[name(VariableId{i})] = name(VariableId{i}, 0);
    }
    first_states_ = std::move(states);
  }
  PyObject* const copy = PyDict_Copy(first_states_.ptr());
  if (copy == nullptr) throw nb::python_error();
  return nb::steal<nb::dict>(copy);
}

nb::handle Engine::new_text(std::size_t place, const std::string& name) const {
  texts_.resize(network_.size() + network_.state_count());
  return texts_[place] = nb::str(name.data(), name.size());
}

ReadOptions reading_within(std::uint64_t max_memory_bytes) {
  return {.note = note,
          .max_memory_bytes = max_memory_bytes,
          .check_stop = [signals = Signals()]() mutable { signals.check(); }};
}

Call::Call(unsigned threads, nb::handle progress) : progress_(progress) {
  resources_.threads = threads;
  resources_.note = note;
  resources_.progress = [this](std::string_view stage, double fraction_done) {
    if (!signals_.check() || progress_.is_none()) return;
    const HeldGil held;
    progress_(nb::str(stage.data(), stage.size()), fraction_done);
  };
}

}  // namespace fulldo::python
