#include "model/src/room.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "circuits/support/number_text.hpp"
#include "fulldo/error.hpp"
#include "model/front/numbers.hpp"

namespace fulldo::room {

std::uint64_t for_answers(const CompiledModel& model) {
  constexpr std::uint64_t kLeastRoom = std::uint64_t{16} << 20U;
  return std::max(model.max_memory_bytes(), kLeastRoom);
}

void check(const CompiledModel& model, std::size_t bytes, std::string_view remedy) {
  if (bytes <= for_answers(model)) return;
  throw Error(Errc::kTooLarge,
              fmt::format("the answer needs about {}, and the memory limit is {}; {}, or raise {}",
                          describe_bytes(static_cast<double>(bytes)),
                          describe_bytes(static_cast<double>(model.max_memory_bytes())), remedy,
                          setting("max_memory")));
}

std::string keep_fewer() { return "keep fewer with " + setting("top"); }

}  // namespace fulldo::room
