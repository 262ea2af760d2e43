#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <string_view>

#include "fulldo/circuit.hpp"
#include "fulldo/limits.hpp"
#include "fulldo/network.hpp"
#include "fulldo/scope.hpp"

namespace fulldo {

/// Multiply-adds, which take one core some minutes.
constexpr double kDefaultMaxWork = 1e12;

enum class SparseLayers : std::uint8_t {
  kWhereFaster,  ///< Beside dense layers, or in their place if the network is too wide for those.
  kNever,
  kAlways,  ///< Beside dense layers, even where they are slower.
  kAlone,   ///< With no dense layers, and so no derivatives.
};

constexpr double kCountlessQueries = std::numeric_limits<double>::infinity();

struct CompileOptions {
  /// The queries to be exact for. Empty means all.
  Scope scope;
  /// Scales the search for a plan. 0 suits one query: it searches only while that saves time.
  double effort = 1;
  std::uint64_t max_memory_bytes = default_max_memory_bytes();
  SparseLayers sparse_layers = SparseLayers::kWhereFaster;
  /// If explicit interventions do not fit but the sweep does, marks every lever in the circuit's
  /// scope as swept only, instead of refusing.
  bool sweep_suffices = false;
  std::uint64_t seed = 0;
  /// Called often, on the caller's thread. It may throw to stop the work.
  std::function<void(std::string_view stage, double fraction_done)> progress;
  /// Dense layers that do not fit in the memory are cut into slices, if one bottom-up pass over all
  /// of those takes at most this many multiply-adds. With 0 there are never any.
  double max_work = kDefaultMaxWork;
  /// About how many queries the circuit will answer. The search for a plan, and sparse layers
  /// beside dense ones, get no more work than so many could win back.
  double queries = kCountlessQueries;
};

/// The same network and options give the same bytes, at any thread count. Runs in the caller's TBB
/// arena. Throws Error, before allocating it, if a query would need more than `max_memory_bytes`
/// and, in slices, more than `max_work`.
/// An influence diagram is solved first, so each decision in the circuit follows its best policy.
[[nodiscard]] Circuit compile(const Network& network, const CompileOptions& options = {});

}  // namespace fulldo
