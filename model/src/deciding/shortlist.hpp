#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace fulldo::deciding {

/// A goal's value under each assumption. With one circuit the two are equal.
using Values = std::array<double, 2>;

/// Whether two numbers from different passes differ only by rounding. `size` is that of any larger
/// term that they were computed from.
[[nodiscard]] bool are_tied(double a, double b, double size = 0);

/// What plans are ranked by: the higher score, the lower cost, the higher hope, the fewer actions.
struct Merit {
  double score = 0;
  double cost = 0;
  /// The score under the more favourable assumption.
  double hope = 0;
  std::size_t size = 0;
};

struct Candidate {
  Merit merit;
  Values values{};
  /// Places in the list of actions, in rising order.
  std::vector<std::uint32_t> actions;
};

/// The best `top` of the candidates that it is offered.
class Shortlist {
 public:
  /// `score_size` is as in are_tied().
  Shortlist(std::size_t top, double score_size) : top_(top), score_size_(score_size) {}

  /// False only if `top` plans are known to be better.
  [[nodiscard]] bool may_admit(const Merit& merit) const;
  [[nodiscard]] bool is_better(const Merit& a, const Merit& b) const;
  void add(Candidate candidate);
  /// It may hold somewhat more than `top` until it is ranked.
  [[nodiscard]] std::size_t size() const { return candidates_.size(); }

  /// Best first.
  [[nodiscard]] std::span<const Candidate> ranked();

 private:
  void rank(std::span<Candidate> run, std::size_t key) const;

  std::size_t top_;
  double score_size_;
  std::vector<Candidate> candidates_;
  /// Whether the first `top` are in order.
  bool has_last_ = false;
};

}  // namespace fulldo::deciding
