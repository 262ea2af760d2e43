// The command asks for huge pages for every large block. It answers once, so all its memory is new,
// and on mildew most of its time went to faults on small pages. A library may not choose this for
// the program that links it.

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <new>

#include "circuits/support/memory.hpp"

// The other forms call these. They stay out of line, or g++ warns that free() meets a new.
[[gnu::noinline]] void* operator new(std::size_t bytes) {
  void* const block = std::malloc(std::max<std::size_t>(bytes, 1));
  if (block == nullptr) throw std::bad_alloc();
  fulldo::prefer_huge_pages(block, bytes);
  return block;
}

[[gnu::noinline]] void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*bytes*/) noexcept { operator delete(block); }
