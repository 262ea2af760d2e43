#include "model/src/learning/families.hpp"

namespace fulldo::learning {

Families::Families(const Network& network) {
  for (const Variable& variable : network.variables()) {
    std::size_t stride = variable.parameters.size() / variable.states.size();
    for (const VariableId parent : variable.parents) {
      stride /= network[parent].states.size();
      parents_.push_back({index(parent), static_cast<std::uint32_t>(stride)});
    }
  }
  std::span<const Parent> rest = parents_;
  std::size_t entries = 0;
  std::size_t rows = 0;
  for (const Variable& variable : network.variables()) {
    families_.push_back({rest.first(variable.parents.size()), entries, rows,
                         static_cast<std::uint32_t>(variable.states.size()),
                         variable.mechanism != Mechanism::kTable});
    rest = rest.subspan(variable.parents.size());
    entries += variable.parameters.size();
    rows += variable.parameters.size() / variable.states.size();
  }
}

}  // namespace fulldo::learning
