// Writes a specialised tape as x86-64 instructions with AVX2. The code copies one row of each
// look-up table into its slots, and then does the remaining sums without a branch. A value stays
// in a register until that is needed for one that is read sooner, and only then gets a slot.
// The memory is never writable and executable at once.

#include "runtime/src/prepared/machine_code.hpp"

#ifndef FULLDO_MACHINE_CODE

namespace fulldo::runtime {

bool can_write_machine_code() { return false; }

MachineCode write_machine_code(const SpecialisedTape& /*tape*/,
                               const ir::Tabulation& /*tabulation*/) {
  return {};
}

}  // namespace fulldo::runtime

#else

#define XBYAK_NO_OP_NAMES
#define XBYAK_DISABLE_AVX512
#define XBYAK_DONT_USE_MMAP_ALLOCATOR
#include <hwy/targets.h>
#include <sys/mman.h>
#include <xbyak/xbyak.h>

#include <algorithm>
#include <array>
#include <bit>
#include <ranges>
#include <utility>

#include "circuits/ir/slot_pool.hpp"
#include "runtime/src/numbers/workspace.hpp"
#include "runtime/src/prepared/code_order.hpp"

namespace fulldo::runtime {
namespace {

using Xbyak::Operand;
using Xbyak::Xmm;
using Xbyak::Ymm;

/// The longest that the instructions can be for one term, column, argument, leaf or output.
constexpr std::size_t kMostBytesForAnItem = 64;
/// The last two hold products on their way into a sum.
constexpr int kValueRegisters = 14;
constexpr int kScratch = 14;
constexpr int kOtherScratch = 15;
constexpr std::uint32_t kNowhere = ir::kZeroNode;

struct CodeMemory {
  explicit CodeMemory(std::size_t bytes) : code(bytes / sizeof(double) + 1) {}

  Pages code;
  /// In the order in which the code reads them.
  std::vector<double> constants;
};

/// The function's arguments are in rdi, rsi and rdx, and rcx walks through the constants.
class CodeWriter : Xbyak::CodeGenerator {
 public:
  CodeWriter(const SpecialisedTape& tape, const ir::Tabulation& tabulation, CodeMemory& pages,
             std::size_t bytes)
      : CodeGenerator(bytes, pages.code.data()),
        program_(tape.program),
        tables_(tabulation.tables),
        order_(order_code(tape, tabulation)),
        constants_(pages.constants),
        places_(program_.circuit.node_count()) {
    holders_.fill(kNowhere);
    places_[ir::kOneNode].constant = 1;
    for (std::uint32_t node = 0; node < places_.size(); ++node) {
      places_[node].next_read = order_.first_reads[node];
    }
  }

  MachineCode write() {
    const std::uint8_t* const entry = check_settings();
    // The constants' address is known only at the end. This number takes the longest form.
    mov(rcx, std::uint64_t{1} << 62U);
    const std::size_t address_at = getSize() - sizeof(std::uint64_t);
    look_up();
    for (const CodeOrder::Instruction& each : order_.instructions) {
      each.sums > 1 ? write_bundle(each) : write_sum(each.nodes[0]);
    }
    for (std::size_t i = 1; i < program_.outputs.size(); ++i) {
      vmovsd(ptr[rdx + (i - 1) * sizeof(double)], output(i));
    }
    vmovapd(xmm0, output(0));
    vzeroupper();
    ret();
    rewrite(address_at, reinterpret_cast<std::uintptr_t>(constants_.data()) + kReach,
            sizeof(std::uint64_t));
    return {std::bit_cast<MachineCode::Function>(entry), pool_.end() + kReadPastATable};
  }

 private:
  /// A displacement of up to this many bytes either way takes one byte, and not four.
  static constexpr int kReach = 128;

  struct Place {
    std::uint32_t slot = kNowhere;
    std::uint32_t next_read = CodeOrder::kNever;
    int reg = -1;
    /// If it is not negative, the node has this value in every query.
    double constant = -1;
  };

  /// A node, or else a number.
  struct Factor {
    std::uint32_t node = kNowhere;
    double number = 0;
  };

  [[nodiscard]] Xbyak::Address slot_at(std::uint32_t slot) const {
    return ptr[rsi + sizeof(double) * slot];
  }
  [[nodiscard]] Xbyak::Address setting_of(std::size_t argument) const {
    return dword[rdi + sizeof(State) * argument];
  }

  Xbyak::Address constant_at(std::span<const double> numbers) {
    int offset = static_cast<int>(constants_.size() * sizeof(double)) - constants_base_;
    if (offset >= kReach) {
      add(rcx, offset + kReach);
      constants_base_ += offset + kReach;
      offset = -kReach;
    }
    constants_.insert(constants_.end(), numbers.begin(), numbers.end());
    return ptr[rcx + offset];
  }

  Xbyak::Address address_of(Factor factor) {
    return factor.node != kNowhere ? slot_at(places_[factor.node].slot)
                                   : constant_at({&factor.number, 1});
  }

  /// The way out comes before the function's entry, which this returns.
  const std::uint8_t* check_settings() {
    const std::uint8_t* const refusal = getCurr();
    mov(rax, std::bit_cast<std::uint64_t>(-1.0));
    vmovq(xmm0, rax);
    ret();
    const std::uint8_t* const entry = getCurr();
    // A host may allow indirect calls only to this instruction, endbr64.
    dd(0xFA1E0FF3);
    for (std::size_t i = 0; i < program_.arguments.size(); ++i) {
      cmp(setting_of(i), program_.arguments[i].settings);
      jae(refusal);
    }
    return entry;
  }

  void look_up() {
    std::uint32_t slots = 0;
    for (const ir::LookupTable& table : tables_) {
      if (!table.arguments.empty()) copy_row(table, slots);
      for (std::size_t i = 0; i < table.columns.size(); ++i) {
        Place& place = places_[table.columns[i]];
        if (table.arguments.empty()) {
          place.constant = table.values[i];
        } else {
          place.slot = slots++;
        }
      }
    }
    for (std::uint32_t node = 1; node < program_.circuit.first_sum(); ++node) {
      Place& place = places_[node];
      if (place.slot == kNowhere && place.next_read != CodeOrder::kNever) {
        compare(program_.indicator(node), place.slot = slots++);
      }
    }
    pool_ = ir::SlotPool(slots);
  }

  /// It may write up to three slots too many, which the next table or the sums then take.
  void copy_row(const ir::LookupTable& table, std::uint32_t first_slot) {
    mov(r8, reinterpret_cast<std::uintptr_t>(table.values.data()) + kReach);
    std::size_t stride = table.columns.size() * sizeof(double);
    for (const std::uint32_t argument : std::views::reverse(table.arguments)) {
      imul(eax, setting_of(argument), static_cast<int>(stride));
      add(r8, rax);
      stride *= program_.arguments[argument].settings;
    }
    for (std::uint32_t column = 0; column < table.columns.size(); column += ir::kBundleWidth) {
      vmovupd(ymm0, ptr[r8 + (column * sizeof(double) - kReach)]);
      vmovupd(slot_at(first_slot + column), ymm0);
    }
  }

  void compare(const ir::Indicator& leaf, std::uint32_t slot) {
    const State lowest = program_.arguments[leaf.argument].lowest;
    mov(r8, std::bit_cast<std::uint64_t>(1.0));
    xor_(eax, eax);
    for (const State state : {leaf.state, lowest}) {
      if (state < lowest || !leaf.holds(state)) continue;
      cmp(setting_of(leaf.argument), static_cast<std::uint32_t>(state - lowest));
      cmove(rax, r8);
    }
    mov(slot_at(slot), rax);
  }

  /// Takes the register whose value is read last, and saves that value.
  int take_register() {
    int best = -1;
    std::uint32_t latest = 0;
    for (int reg = 0; reg < kValueRegisters; ++reg) {
      if (reg == sum_register_) continue;
      if (holders_[reg] == kNowhere) return reg;
      if (places_[holders_[reg]].next_read < latest) continue;
      latest = places_[holders_[reg]].next_read;
      best = reg;
    }
    Place& place = places_[std::exchange(holders_[best], kNowhere)];
    place.reg = -1;
    if (place.slot == kNowhere) vmovsd(slot_at(place.slot = pool_.take(1)), Xmm(best));
    return best;
  }

  void hold(int reg, std::uint32_t node) {
    holders_[reg] = node;
    places_[node].reg = reg;
  }

  [[nodiscard]] Factor factor_of(std::uint32_t node) const {
    if (node == ir::kZeroNode) return {};
    return places_[node].constant >= 0 ? Factor{.number = places_[node].constant} : Factor{node};
  }

  /// Reads come in the order of CodeOrder::next_reads.
  Factor begin_read(std::uint32_t node) {
    if (node != ir::kOneNode) places_[node].next_read = order_.next_reads[reads_++];
    return factor_of(node);
  }

  void release_if_dead(std::uint32_t node) {
    if (node == kNowhere || places_[node].next_read != CodeOrder::kNever) return;
    Place& place = places_[node];
    if (place.reg >= 0) holders_[std::exchange(place.reg, -1)] = kNowhere;
    if (place.slot != kNowhere) pool_.give_back(std::exchange(place.slot, kNowhere));
  }

  [[nodiscard]] int register_of(Factor factor) const {
    return factor.node == kNowhere ? -1 : places_[factor.node].reg;
  }

  Xmm into_register(Factor factor) {
    if (register_of(factor) >= 0) return Xmm(register_of(factor));
    const bool is_read_soon =
        factor.node != kNowhere && places_[factor.node].next_read < reads_ + CodeOrder::kSoon;
    const int reg = is_read_soon ? take_register() : kScratch;
    vmovsd(Xmm(reg), address_of(factor));
    if (is_read_soon) hold(reg, factor.node);
    return Xmm(reg);
  }

  /// Calls `write` with the factor as an operand, wherever it is.
  template <class Write>
  void with_operand(Factor factor, const Write& write) {
    register_of(factor) >= 0 ? write(Xmm(register_of(factor))) : write(address_of(factor));
  }

  /// out = left × right, or out += left × right.
  void multiply(const Xmm& out, const Xmm& left, Factor right, bool adds) {
    with_operand(right, [&](const Operand& operand) {
      adds ? vfmadd231sd(out, left, operand) : vmulsd(out, left, operand);
    });
  }

  /// One factor must be in a register, and that is best the one that is read again sooner.
  void multiply(const Xmm& out, Factor left, Factor right, bool adds) {
    const auto wait = [&](Factor factor) {
      if (factor.node == kNowhere) return CodeOrder::kNever;
      return register_of(factor) >= 0 ? 0 : places_[factor.node].next_read;
    };
    if (wait(right) < wait(left)) std::swap(left, right);
    multiply(out, into_register(left), right, adds);
  }

  void write_term(const ir::ScalarTerm& term, bool adds) {
    const Xmm sum(sum_register_);
    const Factor first = begin_read(term.first);
    const Factor second = begin_read(term.second);
    const Factor weight{.number = term.weight};
    if (term.second != ir::kOneNode && term.weight != 1) {
      multiply(Xmm(kScratch), first, weight, false);
      multiply(sum, Xmm(kScratch), second, adds);
    } else if (term.second != ir::kOneNode || term.weight != 1) {
      multiply(sum, first, term.weight == 1 ? second : weight, adds);
    } else if (adds) {
      with_operand(first, [&](const Operand& operand) { vaddsd(sum, sum, operand); });
    } else if (register_of(first) >= 0) {
      vmovapd(sum, Xmm(register_of(first)));
    } else {
      vmovsd(sum, address_of(first));
    }
    release_if_dead(first.node);
    release_if_dead(second.node);
  }

  void write_sum(std::uint32_t node) {
    sum_register_ = take_register();
    bool adds = false;
    for (const ir::ScalarTerm& term : program_.circuit.terms(node)) {
      write_term(term, std::exchange(adds, true));
    }
    hold(std::exchange(sum_register_, -1), node);
    release_if_dead(node);
  }

  void write_bundle(const CodeOrder::Instruction& bundle) {
    const Ymm sum(kScratch);
    const Ymm spread(kOtherScratch);
    for (std::size_t i = 0; i < bundle.term_count; ++i) {
      const CodeOrder::BundleTerm& term = order_.bundle_terms[bundle.first_term + i];
      const Factor factor = begin_read(term.node);
      with_operand(factor, [&](const Operand& operand) { vbroadcastsd(spread, operand); });
      const Xbyak::Address weights = constant_at(term.weights);
      i == 0 ? vmulpd(sum, spread, weights) : vfmadd231pd(sum, spread, weights);
      release_if_dead(factor.node);
    }
    const std::uint32_t slot = pool_.take(bundle.sums);
    vmovupd(slot_at(slot), sum);
    for (std::uint32_t lane = 0; lane < bundle.sums; ++lane) {
      places_[bundle.nodes[lane]].slot = slot + lane;
      release_if_dead(bundle.nodes[lane]);
    }
  }

  Xmm output(std::size_t number) { return into_register(factor_of(program_.outputs[number])); }

  const ir::ScalarProgram& program_;
  std::span<const ir::LookupTable> tables_;
  CodeOrder order_;
  std::vector<double>& constants_;
  /// Where rcx points among the constants, in bytes.
  int constants_base_ = kReach;
  std::vector<Place> places_;
  std::array<std::uint32_t, kValueRegisters> holders_{};
  int sum_register_ = -1;
  std::uint32_t reads_ = 0;
  ir::SlotPool pool_{0};
};

}  // namespace

// Highway's AVX2 includes fused multiply-adds, and tests choose the instruction set through it.
bool can_write_machine_code() {
  return (hwy::SupportedTargets() & (HWY_AVX2 | HWY_AVX3 | HWY_AVX3_DL)) != 0;
}

MachineCode write_machine_code(const SpecialisedTape& tape, const ir::Tabulation& tabulation) {
  const ir::ScalarProgram& program = tape.program;
  std::size_t items = 1 + tabulation.terms + program.arguments.size() + program.inputs.size() +
                      program.outputs.size();
  for (const ir::LookupTable& table : tabulation.tables) {
    items += table.arguments.size() + table.columns.size();
  }
  const std::size_t bytes = items * kMostBytesForAnItem;
  const auto pages = std::make_shared<CodeMemory>(bytes);
  MachineCode code = CodeWriter(tape, tabulation, *pages, bytes).write();
  if (mprotect(pages->code.data(), bytes, PROT_READ | PROT_EXEC) != 0) return {};
  code.owner = pages;
  return code;
}

}  // namespace fulldo::runtime

#endif
