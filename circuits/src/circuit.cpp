#include "fulldo/circuit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <limits>
#include <mutex>
#include <system_error>
#include <utility>

#include "circuits/ir/contents.hpp"
#include "circuits/ir/encoding.hpp"
#include "circuits/src/sections.hpp"
#include "circuits/support/atomic_file.hpp"
#include "circuits/support/float_guard.hpp"
#include "circuits/support/memory.hpp"
#include "fulldo/error.hpp"

namespace fulldo {
namespace {

bool read_start(const std::filesystem::path& path, std::span<std::byte> bytes) {
  std::ifstream file(path, std::ios::binary);
  return file.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)).good();
}

[[noreturn]] void fail_to_read(const std::error_code& cause) {
  throw Error(Errc::kIo, fmt::format("cannot read it: {}; check the path and its permissions",
                                     cause.message()));
}

// A copy and not a mapping, since a file that is overwritten in place would change, unverified,
// under a running program.
Circuit read_circuit(const std::filesystem::path& path, std::uint64_t max_memory_bytes) {
  constexpr std::string_view kWork = "opening the circuit";
  std::error_code failure;
  std::size_t size = std::filesystem::file_size(path, failure);
  if (failure) fail_to_read(failure);
  // The start is enough to refuse any other file, however large.
  if (!Circuit::is_circuit_file(path)) size = std::min(size, kMagicBytes);
  check_memory(kWork, size, max_memory_bytes);
  const std::shared_ptr<std::byte> image(static_cast<std::byte*>(::operator new(size)),
                                         [](std::byte* bytes) { ::operator delete(bytes); });
  if (!read_start(path, {image.get(), size})) fail_to_read({errno, std::generic_category()});
  if (size > max_memory_bytes / kMostGrowthInDecoding) {
    check_memory(kWork, size + decoded_bytes({image.get(), size}), max_memory_bytes);
  }
  return Circuit::view_of({image.get(), size}, image);
}

}  // namespace

struct Circuit::Data {
  std::shared_ptr<const void> owner;
  /// Empty for a circuit with other parameters. Few of those are saved, so they are encoded only
  /// when their image is asked for.
  std::span<const std::byte> image;
  ir::CircuitContents contents;
  mutable std::mutex mutex{};
  mutable std::vector<std::byte> encoded{};
};

Circuit Circuit::load(const std::filesystem::path& path) {
  return load(path, std::numeric_limits<std::uint64_t>::max());
}

Circuit Circuit::load(const std::filesystem::path& path, std::uint64_t max_memory_bytes) {
  try {
    return read_circuit(path, max_memory_bytes);
  } catch (const Error& error) {
    throw Error(error.code(), fmt::format("{}: {}", path.string(), error.marked_message()));
  }
}

Circuit Circuit::copy_of(std::span<const std::byte> image) {
  const auto copy = std::make_shared<const std::vector<std::byte>>(image.begin(), image.end());
  return view_of(*copy, copy);
}

Circuit Circuit::view_of(std::span<const std::byte> image, std::shared_ptr<const void> owner) {
  const FloatGuard guard;
  if (reinterpret_cast<std::uintptr_t>(image.data()) % kArrayAlignment != 0) {
    throw Error(Errc::kInvalidArgument,
                "the circuit's image is not 8-byte aligned; align it, or use Circuit::copy_of");
  }
  try {
    return Circuit(std::shared_ptr<const Data>(
        new Data{std::move(owner), image, ir::CircuitContents(decode(image))}));
  } catch (const Error& error) {
    if (error.code() == Errc::kInvalidCircuit) throw;
    reject_circuit(error.what());
  }
}

bool Circuit::is_circuit_file(const std::filesystem::path& path) {
  // Reading a pipe would take its start away from the real reader.
  std::error_code failure;
  std::array<std::byte, kMagicBytes> start{};
  return std::filesystem::is_regular_file(path, failure) && read_start(path, start) &&
         starts_with_magic(start);
}

void Circuit::save(const std::filesystem::path& path) const {
  AtomicFile file(path);
  const std::string_view bytes(reinterpret_cast<const char*>(image().data()), image().size());
  file.replace_only(bytes.substr(0, kMagicBytes), "a circuit file");
  file.write(bytes);
  file.commit();
}

Circuit Circuit::with_parameters(const Network& network) const {
  const auto has_same_shape = [](const Variable& a, const Variable& b) {
    return a.name == b.name && a.states == b.states && a.parents == b.parents &&
           a.mechanism == b.mechanism && a.formula == b.formula;
  };
  const ir::CircuitContents& circuit = contents();
  if (!std::ranges::equal(network.variables(), circuit.network.variables(), has_same_shape)) {
    throw Error(Errc::kInvalidArgument,
                "the network differs from the circuit's in more than its parameters; compile it");
  }
  if (circuit.reduction) {
    throw Error(Errc::kOutOfScope,
                "the circuit drops and merges states by its parameters; compile the changed "
                "network");
  }
  if (circuit.plans.empty()) {
    throw Error(Errc::kOutOfScope,
                "the circuit has only sparse layers, which hold its parameters folded in; compile "
                "the changed network");
  }
  // Nothing in these parts points into an image.
  const FloatGuard guard;
  ir::CircuitParts parts{network, circuit.scope, circuit.plans, {}};
  return Circuit(
      std::shared_ptr<const Data>(new Data{nullptr, {}, ir::CircuitContents(std::move(parts))}));
}

bool Circuit::takes_any_parameters() const {
  return !contents().plans.empty() && !contents().reduction;
}

std::span<const std::byte> Circuit::image() const {
  if (!data_->image.empty()) return data_->image;
  const std::scoped_lock lock(data_->mutex);
  if (data_->encoded.empty()) {
    const FloatGuard guard;
    data_->encoded = encode({network(), scope(), contents().plans, {}});
  }
  return data_->encoded;
}

const Network& Circuit::network() const { return data_->contents.network; }
const Scope& Circuit::scope() const { return data_->contents.scope; }
const ir::CircuitContents& Circuit::contents() const { return data_->contents; }

CircuitStatistics Circuit::statistics() const {
  const ir::CircuitContents& circuit = contents();
  CircuitStatistics statistics{.format_version = kFormatVersion};
  for (std::size_t i = 0; i < circuit.plans.size(); ++i) {
    const ir::Plan& plan = circuit.plans[i];
    const auto variables = std::ranges::count_if(
        plan.leaves, [&](std::uint32_t leaf) { return leaf < circuit.factors.visible; });
    statistics.dense.push_back({static_cast<std::size_t>(variables), plan.layers.size(),
                                circuit.shapes[i].terms, circuit.shapes[i].largest_table,
                                circuit.shapes[i].slices});
  }
  if (circuit.reduction) statistics.reduced_states = circuit.reduction->factors.state_count();
  for (const ir::Tape& tape : circuit.tapes) {
    statistics.sparse.push_back(
        {tape.question, !tape.interventions.empty(), tape.layers.size(), tape.term_count()});
  }
  return statistics;
}

std::size_t Circuit::workspace_bytes() const {
  const ir::CircuitContents& circuit = contents();
  return static_cast<std::size_t>(
      ir::WorkspaceSize(circuit.dense_factors(), circuit.shapes, circuit.tapes).bytes());
}

}  // namespace fulldo
