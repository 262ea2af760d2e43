#include "model/front/room.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "circuits/support/memory.hpp"
#include "circuits/support/number_text.hpp"
#include "fulldo/error.hpp"

namespace fulldo::room {
namespace {

void check_within(std::uint64_t max_memory_bytes, std::size_t bytes, std::string_view remedy) {
  if (bytes <= std::max(max_memory_bytes, kUnchargedBytes)) return;
  throw Error(Errc::kTooLarge,
              fmt::format("the answer needs about {}, and the memory limit is {}; {}, or raise {}",
                          describe_bytes(static_cast<double>(bytes)),
                          describe_bytes(static_cast<double>(max_memory_bytes)), remedy,
                          setting("max_memory")));
}

}  // namespace

std::uint64_t for_answers(const CompiledModel& model) {
  return std::max(model.max_memory_bytes(), kUnchargedBytes);
}

void check(const CompiledModel& model, std::size_t bytes, std::string_view remedy) {
  check_within(model.max_memory_bytes(), bytes, remedy);
}

void check_table(std::uint64_t max_memory_bytes, std::size_t bytes) {
  check_within(max_memory_bytes, bytes, "ask for fewer rows at a time");
}

std::string keep_fewer() { return "keep fewer with " + setting("top"); }

}  // namespace fulldo::room
