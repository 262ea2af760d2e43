// Changing a circuit file's bytes at random seldom gets past its list of sections, and all but
// never changes a section's length. So these take the file apart and put it together again.

#include "tests/fuzz/section_mutator.hpp"

#include <algorithm>
#include <random>

#include "tests/circuits/image.hpp"

namespace fulldo::testing {
namespace {

constexpr std::size_t kFileSizeAt = 16;
constexpr std::size_t kMostGrowth = 64;

struct SectionEntry {
  std::uint32_t kind;
  std::uint32_t flags;
  std::uint64_t offset;
  std::uint64_t size;
};

struct Section {
  SectionEntry entry;
  std::vector<std::byte> bytes;
};

std::size_t rounded_up(std::size_t size, std::size_t unit) {
  return (size + unit - 1) / unit * unit;
}

/// Those that lie within the file.
std::vector<Section> sections_of(std::span<const std::byte> image) {
  std::vector<Section> sections;
  if (image.size() < kHeaderBytes) return sections;
  const std::size_t count =
      std::min<std::size_t>(read_at<std::uint32_t>(image, kSectionCountAt),
                            (image.size() - kHeaderBytes) / kSectionEntryBytes);
  for (std::size_t i = 0; i < count; ++i) {
    const auto entry = read_at<SectionEntry>(image, kHeaderBytes + i * kSectionEntryBytes);
    if (entry.offset > image.size() || entry.size > image.size() - entry.offset) break;
    const std::span<const std::byte> bytes = image.subspan(entry.offset, entry.size);
    sections.push_back({entry, {bytes.begin(), bytes.end()}});
  }
  return sections;
}

std::vector<std::byte> joined(std::span<const std::byte> header,
                              std::span<const Section> sections) {
  std::vector<std::byte> image(header.begin(), header.end());
  image.resize(kHeaderBytes + sections.size() * kSectionEntryBytes);
  for (std::size_t i = 0; i < sections.size(); ++i) {
    SectionEntry entry = sections[i].entry;
    entry.offset = rounded_up(image.size(), 64);
    entry.size = rounded_up(sections[i].bytes.size(), 8);
    image.resize(entry.offset + entry.size);
    std::ranges::copy(sections[i].bytes, image.data() + entry.offset);
    write_at(image, kHeaderBytes + i * kSectionEntryBytes, entry);
  }
  write_at(image, kSectionCountAt, static_cast<std::uint32_t>(sections.size()));
  write_at<std::uint64_t>(image, kFileSizeAt, image.size());
  repair_checksum(image);
  return image;
}

}  // namespace

bool has_section(std::span<const std::byte> image, std::uint32_t kind) {
  return std::ranges::any_of(sections_of(image),
                             [&](const Section& section) { return section.entry.kind == kind; });
}

std::vector<std::byte> mutate_section(std::span<const std::byte> image, std::uint32_t favoured,
                                      std::uint64_t seed, MutateBytes mutate) {
  if (!has_section(image, favoured)) return {};
  std::vector<Section> sections = sections_of(image);
  std::mt19937_64 random(seed);
  const bool takes_any = random() % 5 == 0;
  auto chosen = sections.begin();
  do {
    chosen = sections.begin() + static_cast<std::ptrdiff_t>(random() % sections.size());
  } while (!takes_any && chosen->entry.kind != favoured);

  std::vector<std::byte>& bytes = chosen->bytes;
  const std::size_t size = bytes.size();
  if (takes_any && random() % 2 == 0) {
    sections.erase(chosen);
  } else if (size >= sizeof(std::uint32_t) && random() % 2 == 0) {
    // Most words are counts, slots and variables, which stay sound only if they stay small.
    const std::size_t at = random() % (size / sizeof(std::uint32_t)) * sizeof(std::uint32_t);
    write_at<std::uint32_t>(bytes, at, read_at<std::uint32_t>(bytes, at) + random() % 9 - 4);
  } else {
    bytes.resize(size + kMostGrowth);
    bytes.resize(mutate(reinterpret_cast<std::uint8_t*>(bytes.data()), size, bytes.size()));
  }
  return joined(image.first(kHeaderBytes), sections);
}

}  // namespace fulldo::testing
