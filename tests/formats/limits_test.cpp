#include "fulldo/limits.hpp"

#include "compiler/src/text/byte_stream.hpp"
#include "tests/catch.hpp"
#include "tests/formats/checks.hpp"

namespace fulldo::formats_test {
namespace {

using enum NetworkFormat;

void check_too_large(const std::string& text, NetworkFormat format, const std::string& message) {
  // So that the fixed limits come first, on any machine.
  const ReadOptions options{.max_memory_bytes = std::uint64_t{1} << 40U};
  check_error([&] { (void)parse_network(text, format, "<text>", options); }, Errc::kTooLarge,
              message);
}

std::string repeated(const std::string& text, std::size_t times) {
  std::string all;
  for (std::size_t i = 0; i < times; ++i) all += text;
  return all;
}

/// A few lines of BIF that stand for `tables` tables of 2^(parents + 1) entries.
std::string wide_bif(int parents, int tables) {
  const std::string declaration = "variable NAME { type discrete [2] { a, b }; }\n";
  std::string text;
  std::string family;
  for (int v = 0; v < parents + tables; ++v) {
    const std::string name = std::to_string(v);
    const std::string table = v < parents ? name : name + family;
    text += replaced(declaration, "NAME", name) + "probability (" + table + ") { default 1 0; }\n";
    if (v < parents) family.append(" ").append(name);
  }
  return text;
}

TEST_CASE("tables past a limit are refused before any is allocated") {
  check_too_large(wide_bif(27, 1), kBif, ":56: the full table of '27' has 268435456 entries");
  check_too_large(wide_bif(64, 1), kBif, "the full table of '64'");
  check_too_large(wide_bif(1100, 1), kBif, "the full table of '1100'");
  check_too_large(wide_bif(26, 3), kBif, "limit of 268435456 table entries");
}

TEST_CASE("counts past a limit are refused") {
  check_too_large("BAYES 1000001", kUai, "limit of 1000000 variables");
  check_too_large("BAYES 99999999999999999999999", kUai, "limit of 1000000 variables");
  check_too_large("BAYES 1 1000001", kUai, "limit of 1000000 states in '0'");
  check_too_large(repeated(" 1000000", 21).insert(0, "BAYES 21"), kUai, "20000000 states");
  check_too_large("bnet n { node A { numstates = 9999999999; }; };", kDne, "states in 'A'");
  check_too_large("node A { type : discrete [9999999999]; }", kDsc, "states in 'A'");
}

TEST_CASE("rows with * may not fill a table without end") {
  const auto starred = [](std::size_t times) {
    return replaced(wide_bif(1, 1), "(1 0) { default 1 0; }",
                    "(1 0) {" + repeated("(*) 1 0;", times) + "}");
  };
  CHECK(parse_network(starred(100), kBif).parameter_count() == 6);
  check_too_large(starred(101), kBif, "more than 100 times over");
}

std::string numbered(const std::string& pattern, std::size_t count) {
  std::string all;
  for (std::size_t i = 0; i < count; ++i) all += replaced(pattern, "#", std::to_string(i));
  return all;
}

TEST_CASE("reading stays within the memory limit") {
  const std::string events = numbered("<define-basic-event name='e#'/>", 25'000);
  const std::string text = GENERATE_REF(
      wide_bif(21, 1), std::string("BAYES 1 400000 1 1 0 400000 1 ") + repeated("0 ", 399'999),
      numbered("node v# { states = (a b); }", 15'000).insert(0, "net { }"),
      "bnet n { node A { states = (a); junk = 1; statetitles = (" + repeated(",", 300'000) +
          "); }; };",
      "<smile><nodes><cpt id='A'><state id='a'/></cpt></nodes>" + repeated("<x/>", 300'000) +
          "</smile>",
      "<opsa-mef>" + events + "</opsa-mef>", "digraph {" + numbered("v#;", 25'000) + "}",
      "from,to\n" + numbered("hub,v#\n", 25'000));
  CAPTURE(text.substr(0, 20));
  const auto read = [&](std::uint64_t limit) {
    (void)parse_network(text, {}, "<text>", {.tables_optional = true, .max_memory_bytes = limit});
  };
  check_error([&] { read(1U << 20U); }, Errc::kTooLarge, "reading the file needs more than");
  read(100U << 20U);
}

TEST_CASE("a text past the memory limit is refused, plain or gzipped") {
  const ScratchFolder folder;
  const std::string text = contents(fixture("garden.bif")) + std::string(20U << 20U, ' ');
  for (const auto& path : {folder.write("a.bif", text), folder.write("a.gz", bytes::gzip(text))}) {
    check_error([&] { (void)read_network(path, {.max_memory_bytes = 1U << 20U}); }, Errc::kTooLarge,
                "the memory limit is 1 MiB");
    check_same(read_network(path, {.max_memory_bytes = 64U << 20U}), garden());
  }
}

TEST_CASE("writing stays within the memory limit") {
  const Network network = parse_network(wide_bif(17, 1), kBif);
  const auto print = [&](NetworkFormat format, std::uint64_t limit) {
    (void)print_network(network, format,
                        {.note = [](const std::string&) {}, .max_memory_bytes = limit});
  };
  print(kNet, 1U << 20U);
  // BIF labels each row.
  check_error([&] { print(kBif, 1U << 20U); }, Errc::kTooLarge, "writing the network needs");
}

TEST_CASE("the caller can stop a long read") {
  struct Stop {};
  const ReadOptions options{.check_stop = [] { throw Stop(); }};
  const std::string garden_text = contents(fixture("garden.bif"));
  check_same(parse_network(garden_text, kBif, "<text>", options), garden());
  const std::string long_text = garden_text + "network n {" + repeated("a;", 200'000) + "}";
  CHECK_THROWS_AS(parse_network(long_text, kBif, "<text>", options), Stop);
}

TEST_CASE("deep nesting is refused") {
  const std::size_t depth = 100 * kMaxNesting;
  check_too_large(repeated("<BIF>", depth) + repeated("</BIF>", depth), kXmlBif, "nesting");
  check_too_large(std::string("bnet n { field = ").append(depth, '{'), kDne, "nesting");
}

TEST_CASE("custom XML entities are not expanded") {
  const std::string text = replaced(contents(fixture("garden_02.xml")), "<!ELEMENT BIF (NETWORK)>",
                                    "<!ENTITY e \"big\">");
  const Network network = parse_network(replaced(text, "poor", "&e;"), kXmlBif);
  CHECK(network[VariableId{2}].states[0] == "&e;");
}

TEST_CASE("a file's size counts after decompression") {
  const ScratchFolder folder;
  const std::filesystem::path plain = folder.write("plain.bif", "");
  std::filesystem::resize_file(plain, kMaxFileBytes + 1);
  check_error([&] { (void)read_network(plain); }, Errc::kTooLarge, "limit of 1024 MiB");

  // Gzip members in a row read as one file.
  const std::string mebibyte = bytes::gzip(std::string(std::size_t{1} << 20, ' '));
  const std::string network = bytes::gzip(contents(fixture("garden.bif")));
  const auto padded = [&](std::size_t mebibytes) {
    return folder.write("padded.bif.gz", repeated(mebibyte, mebibytes) + network);
  };
  check_same(read_network(padded(65)), garden());
  check_error([&] { (void)read_network(padded(1024)); }, Errc::kTooLarge, "limit of 1024 MiB");
}

}  // namespace
}  // namespace fulldo::formats_test
