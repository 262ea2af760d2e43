// Joins the plan's tables as relations, without making a dense one.
//
// A term of the polynomial with one zero factor adds nothing to P(e), but the sweep of that
// factor's variable revives it. So each entry carries the fewest such zeros in any of its terms,
// a min-plus pass up and down totals them, and a term stays if its total is at most one.

#include "compiler/src/scalar/terms.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <utility>

#include "circuits/support/assert.hpp"
#include "compiler/src/scalar/key_bits.hpp"
#include "compiler/src/scalar/possible_states.hpp"

namespace fulldo::compiler {
namespace {

constexpr std::uint8_t kTooManyZeros = 2;
constexpr std::uint32_t kNoEntry = std::numeric_limits<std::uint32_t>::max();
constexpr std::uint32_t kEveryBit = ~std::uint32_t{0};
constexpr std::size_t kTermsBetweenReports = 1 << 20;

template <std::size_t kWords>
struct Key {
  std::array<std::uint64_t, kWords> words{};

  void flip(std::uint32_t bit) { words[bit / 64] ^= std::uint64_t{1} << (bit % 64); }
  friend Key operator&(Key a, const Key& b) {
    for (std::size_t i = 0; i < kWords; ++i) a.words[i] &= b.words[i];
    return a;
  }
  friend Key operator|(Key a, const Key& b) {
    for (std::size_t i = 0; i < kWords; ++i) a.words[i] |= b.words[i];
    return a;
  }
  friend bool operator==(const Key& a, const Key& b) {
    std::uint64_t differs = 0;
    for (std::size_t i = 0; i < kWords; ++i) differs |= a.words[i] ^ b.words[i];
    return differs == 0;
  }
  /// Its high bits are well mixed.
  [[nodiscard]] std::uint64_t hash() const {
    std::uint64_t mixed = 0;
    for (const std::uint64_t word : words) {
      mixed = (mixed ^ word) * 0x9e3779b97f4a7c15U;
      mixed = (mixed ^ (mixed >> 32U)) * 0xbf58476d1ce4e5b9U;
    }
    return mixed;
  }
};

/// Numbers distinct keys in the order that they arrive.
template <class KeyType>
class KeyNumbers {
 public:
  void reset(std::size_t expected) {
    keys.clear();
    make_buckets(std::bit_ceil(4 * expected + 2));
  }
  [[nodiscard]] std::uint32_t find(const KeyType& key) { return bucket(key); }
  std::uint32_t add(const KeyType& key) {
    if (2 * keys.size() >= buckets_.size()) make_buckets(4 * buckets_.size());
    std::uint32_t& number = bucket(key);
    if (number == kNoEntry) {
      number = static_cast<std::uint32_t>(keys.size());
      keys.push_back(key);
    }
    return number;
  }

  std::vector<KeyType> keys;

 private:
  void make_buckets(std::size_t count) {
    buckets_.assign(count, kNoEntry);
    shift_ = 64 - std::countr_zero(count);
    for (std::uint32_t i = 0; i < keys.size(); ++i) bucket(keys[i]) = i;
  }
  std::uint32_t& bucket(const KeyType& key) {
    for (std::size_t at = key.hash() >> shift_;; at = (at + 1) & (buckets_.size() - 1)) {
      if (buckets_[at] == kNoEntry || keys[buckets_[at]] == key) return buckets_[at];
    }
  }

  std::vector<std::uint32_t> buckets_;
  int shift_ = 0;
};

std::uint8_t leaf_zeros(const TermSearch& search, std::uint32_t variable, std::uint32_t position) {
  if (search.factors.theta[search.factors.table_offset[variable] + position] > 0) return 0;
  const Zeros zeros = search.zeros[variable];
  return zeros == Zeros::kIntervened ? 0 : zeros == Zeros::kSwept ? 1 : kTooManyZeros;
}

/// For each entry of each node, a count of zeros.
using ZeroCounts = std::vector<std::vector<std::uint8_t>>;

template <class KeyType>
class Joiner {
 public:
  Joiner(const ir::Plan& plan, const TermSearch& search, const KeyBits& bits, SparseTerms& terms,
         ZeroCounts& zeros)
      : plan_(plan),
        search_(search),
        bits_(bits),
        possible_(plan.leaves, search),
        terms_(terms),
        zeros_(zeros) {}

  bool run() {
    for (const std::uint32_t variable : plan_.leaves) {
      if (!add_leaf(variable)) return false;
    }
    std::size_t reported = 0;
    for (const ir::Layer layer : plan_.layers) {
      if (search_.progress && terms_.found - reported > kTermsBetweenReports) {
        reported = terms_.found;
        search_.progress(static_cast<double>(tables_.size() - plan_.leaves.size()) /
                         static_cast<double>(plan_.layers.size()));
      }
      if (!add_layer(layer)) return false;
    }
    return true;
  }

 private:
  struct Table {
    /// The bits of its axes.
    KeyType mask;
    std::vector<KeyType> keys;
  };

  void flip_state(KeyType& key, std::uint32_t variable, std::uint32_t state) const {
    for (const std::uint32_t bit : bits_.positions[variable]) {
      if ((state & 1U) != 0) key.flip(bit);
      state >>= 1U;
    }
  }

  bool add_leaf(std::uint32_t variable) {
    begin_node(0);
    bool fits = true;
    possible_.for_each_entry(variable,
                             [&](std::uint32_t at, const auto& family, const auto& states) {
                               const std::uint8_t zeros = leaf_zeros(search_, variable, at);
                               if (!fits || zeros == kTooManyZeros) return;
                               KeyType key;
                               for (std::size_t i = 0; i < family.size(); ++i)
                                 flip_state(key, family[i], states[i]);
                               fits = add_term(sums_.add(key), at, 0, zeros);
                             });
    KeyType mask;
    flip_state(mask, variable, kEveryBit);
    for (const std::uint32_t parent : search_.factors.parents(variable)) {
      flip_state(mask, parent, kEveryBit);
    }
    end_node(mask);
    return fits;
  }

  bool add_layer(ir::Layer layer) {
    // The smaller table is indexed by its shared axes, and the larger streams past.
    const bool is_swapped = tables_[layer.left].keys.size() < tables_[layer.right].keys.size();
    if (is_swapped) std::swap(layer.left, layer.right);
    const Table large = std::move(tables_[layer.left]);
    const Table small = std::move(tables_[layer.right]);
    const KeyType shared = large.mask & small.mask;
    KeyType kept = large.mask | small.mask;
    const std::vector<std::uint32_t>& summed = bits_.summed[tables_.size()];
    for (const std::uint32_t variable : summed) flip_state(kept, variable, kEveryBit);

    begin_node(summed.empty() ? 0 : large.keys.size());
    const std::uint8_t* const large_zeros = zeros_[layer.left].data();
    const std::uint8_t* const small_zeros = zeros_[layer.right].data();
    index_matches(small.keys, shared, small_zeros);
    for (std::uint32_t i = 0; i < large.keys.size(); ++i) {
      const std::uint32_t group = groups_.find(large.keys[i] & shared);
      if (group == kNoEntry) continue;
      for (std::uint32_t j = first_match_[group]; j != kNoEntry; j = next_match_[j]) {
        const auto zeros = static_cast<std::uint8_t>(large_zeros[i] + small_zeros[j]);
        if (zeros >= kTooManyZeros) break;
        const KeyType key = (large.keys[i] | small.keys[j]) & kept;
        if (summed.empty()) sums_.keys.push_back(key);
        const auto sum =
            summed.empty() ? static_cast<std::uint32_t>(sums_.keys.size() - 1) : sums_.add(key);
        if (!add_term(sum, is_swapped ? j : i, is_swapped ? i : j, zeros)) return false;
      }
    }
    FULLDO_ASSERT(sums_.keys.size() == node_zeros_.size());
    end_node(kept);
    waiting_keys_ -= large.keys.size() + small.keys.size();
    return true;
  }

  /// Chains the entries that agree on `shared`, those without a zero first.
  void index_matches(const std::vector<KeyType>& keys, const KeyType& shared,
                     const std::uint8_t* zeros) {
    groups_.reset(keys.size());
    first_match_.assign(keys.size(), kNoEntry);
    next_match_.resize(keys.size());
    for (const int count : {1, 0}) {
      for (auto j = static_cast<std::uint32_t>(keys.size()); j-- > 0;) {
        if (zeros[j] != count) continue;
        next_match_[j] = std::exchange(first_match_[groups_.add(keys[j] & shared)], j);
      }
    }
  }

  void begin_node(std::size_t expected_sums) {
    sums_.reset(expected_sums);
    node_terms_.clear();
    // Each new term may bring a key. Both go in lists that double as they grow and are then copied,
    // so each can take four times its size, besides its share of the buckets.
    const auto found = static_cast<double>(terms_.found);
    const double bytes_left = search_.max_bytes - found * (sizeof(Term) + 2) -
                              static_cast<double>(waiting_keys_) * sizeof(KeyType);
    const double affordable =
        std::max(bytes_left, 0.0) / (4 * (sizeof(KeyType) + sizeof(Term)) + 32);
    term_limit_ = static_cast<std::size_t>(
        std::min(search_.max_terms, found + std::min(affordable, search_.max_layer_terms)));
    node_zeros_.clear();
  }

  bool add_term(std::uint32_t sum, std::uint32_t left, std::uint32_t right, std::uint8_t zeros) {
    if (sum == node_zeros_.size()) node_zeros_.push_back(zeros);
    node_zeros_[sum] = std::min(node_zeros_[sum], zeros);
    node_terms_.push_back({sum, left, right});
    return ++terms_.found <= term_limit_;
  }

  /// Stores copies of the working lists, because a copy has no spare capacity.
  void end_node(const KeyType& mask) {
    tables_.push_back({mask, sums_.keys});
    waiting_keys_ += sums_.keys.size();
    zeros_.push_back(node_zeros_);
    terms_.nodes.push_back(node_terms_);
    terms_.sizes.push_back(static_cast<std::uint32_t>(node_zeros_.size()));
  }

  const ir::Plan& plan_;
  const TermSearch& search_;
  const KeyBits& bits_;
  PossibleStates possible_;
  SparseTerms& terms_;
  ZeroCounts& zeros_;
  std::vector<Table> tables_;
  std::size_t waiting_keys_ = 0;
  std::size_t term_limit_ = 0;
  KeyNumbers<KeyType> sums_;
  std::vector<Term> node_terms_;
  std::vector<std::uint8_t> node_zeros_;
  KeyNumbers<KeyType> groups_;
  std::vector<std::uint32_t> first_match_;
  std::vector<std::uint32_t> next_match_;
};

/// Drops the terms to which the rest of the polynomial adds too many zeros.
void prune(const ir::Plan& plan, const TermSearch& search, const ZeroCounts& inside,
           SparseTerms& terms) {
  ZeroCounts outside(plan.node_count());
  outside.back().resize(terms.sizes.back());
  const auto lower = [](std::uint8_t& zeros, int bound) {
    zeros = static_cast<std::uint8_t>(std::min<int>(zeros, bound));
  };
  for (std::size_t node = plan.node_count(); node-- > 0;) {
    const std::vector<std::uint8_t> above = std::move(outside[node]);
    if (node < plan.leaves.size()) {
      std::erase_if(terms.nodes[node], [&](const Term& term) {
        return above[term.sum] + leaf_zeros(search, plan.leaves[node], term.left) >= kTooManyZeros;
      });
      continue;
    }
    const ir::Layer layer = plan.layers[node - plan.leaves.size()];
    outside[layer.left].resize(terms.sizes[layer.left], kTooManyZeros);
    outside[layer.right].resize(terms.sizes[layer.right], kTooManyZeros);
    std::erase_if(terms.nodes[node], [&](const Term& term) {
      const int left = inside[layer.left][term.left];
      const int right = inside[layer.right][term.right];
      if (above[term.sum] + left + right >= kTooManyZeros) return true;
      lower(outside[layer.left][term.left], above[term.sum] + right);
      lower(outside[layer.right][term.right], above[term.sum] + left);
      return false;
    });
    terms.nodes[node].shrink_to_fit();
  }
}

}  // namespace

std::optional<SparseTerms> find_terms(const ir::Plan& plan, const TermSearch& search) {
  FULLDO_ASSERT(search.zeros.size() == search.factors.size());
  SparseTerms terms;
  if (plan.leaves.empty()) return terms;
  const std::optional<KeyBits> bits = assign_key_bits(search.factors, plan, search.scope);
  if (!bits) return std::nullopt;
  ZeroCounts zeros;
  const auto join = [&]<std::size_t kWords>(Key<kWords>) {
    return Joiner<Key<kWords>>(plan, search, *bits, terms, zeros).run();
  };
  const bool is_joined = bits->width <= 64    ? join(Key<1>())
                         : bits->width <= 128 ? join(Key<2>())
                         : bits->width <= 256 ? join(Key<4>())
                                              : join(Key<kMaxKeyBits / 64>());
  if (!is_joined) return std::nullopt;
  prune(plan, search, zeros, terms);
  for (const std::vector<Term>& node : terms.nodes) terms.kept += node.size();
  return terms;
}

}  // namespace fulldo::compiler
