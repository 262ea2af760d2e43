#pragma once

#include <cstddef>
#include <functional>

#include "fulldo/compiled_model.hpp"

namespace fulldo::sharing {

/// Calls `work(i, allowed)` for each i below `count`, on up to `threads` threads, where `allowed`
/// has one thread and no notes. Only the caller's thread calls `resources.progress`, and it goes on
/// doing so while it waits. The first exception stops every thread at its next report, and comes
/// out of here.
void share_out(std::size_t count, unsigned threads, const Resources& resources,
               const std::function<void(std::size_t, const Resources&)>& work);

}  // namespace fulldo::sharing
