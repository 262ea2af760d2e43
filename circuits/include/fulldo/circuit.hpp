#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "fulldo/network.hpp"
#include "fulldo/scope.hpp"

namespace fulldo {

/// The questions that passes over a circuit answer.
enum class Question : std::uint8_t { kProbability, kMarginals, kSweep, kDerivatives };

struct DenseStatistics {
  std::size_t variables = 0;
  std::size_t layers = 0;
  /// Multiply-adds in a bottom-up pass over all the slices, before projection onto a query.
  double terms = 0;
  double largest_table = 0;
  /// Over 1 for a plan that would not fit in the memory whole.
  double slices = 1;
};

struct SparseStatistics {
  Question question = Question::kProbability;
  bool takes_interventions = false;
  std::size_t layers = 0;
  /// Multiply-adds in all the passes that the question needs.
  std::size_t terms = 0;
};

struct CircuitStatistics {
  std::uint32_t format_version = 0;
  std::vector<DenseStatistics> dense;
  std::vector<SparseStatistics> sparse;
  /// If the dense layers drop and merge states, how many they have left.
  std::optional<std::size_t> reduced_states;
};

namespace ir {
struct CircuitContents;
}

/// A compiled network. Immutable, cheap to copy, and safe to share between threads.
/// Every way to make one verifies it in full, and throws Error for a damaged or newer file.
class Circuit {
 public:
  [[nodiscard]] static Circuit load(const std::filesystem::path& path);
  /// Also throws Error, before it is allocated, for a circuit that needs more memory than that.
  [[nodiscard]] static Circuit load(const std::filesystem::path& path,
                                    std::uint64_t max_memory_bytes);
  [[nodiscard]] static Circuit copy_of(std::span<const std::byte> image);
  /// Uses `image` in place, such as a mapped file. It must be 8-byte aligned, and stay alive and
  /// unchanged while `owner` is held.
  [[nodiscard]] static Circuit view_of(std::span<const std::byte> image,
                                       std::shared_ptr<const void> owner = nullptr);

  /// Whether the file starts as a circuit file does.
  [[nodiscard]] static bool is_circuit_file(const std::filesystem::path& path);

  /// Replaces the file whole or not at all.
  void save(const std::filesystem::path& path) const;

  /// A circuit for `network`, which must differ from this one's only in its parameters. It shares
  /// the plan and takes no search, and this circuit is untouched. Sparse layers have the old
  /// numbers folded in, so the result has none, and it throws Error unless
  /// takes_any_parameters().
  [[nodiscard]] Circuit with_parameters(const Network& network) const;
  /// Whether it has dense layers over all the states, which hold for any parameters.
  [[nodiscard]] bool takes_any_parameters() const;

  /// The bytes of the circuit's file.
  [[nodiscard]] std::span<const std::byte> image() const;
  [[nodiscard]] const Network& network() const;
  /// The queries that the circuit is exact for. The runtime refuses all others.
  [[nodiscard]] const Scope& scope() const;
  [[nodiscard]] CircuitStatistics statistics() const;
  /// The most memory that one thread's queries can use. They touch only what they need of it.
  [[nodiscard]] std::size_t workspace_bytes() const;

  /// For the library's own use.
  [[nodiscard]] const ir::CircuitContents& contents() const;

 private:
  struct Data;
  explicit Circuit(std::shared_ptr<const Data> data) : data_(std::move(data)) {}
  std::shared_ptr<const Data> data_;
};

}  // namespace fulldo
