// The two kinds of number that kernels are written over. Highway includes this once for each
// target, which is why the guard toggles.

#if defined(FULLDO_ARITHMETIC_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FULLDO_ARITHMETIC_INL
#undef FULLDO_ARITHMETIC_INL
#else
#define FULLDO_ARITHMETIC_INL
#endif

#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>

#include "runtime/src/numbers/extended.hpp"

HWY_BEFORE_NAMESPACE();
namespace fulldo::runtime::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Stores the first `count` lanes, at least one, and touches no other entry.
template <class Tag>
HWY_INLINE void store_first(hn::Vec<Tag> number, double* to, [[maybe_unused]] std::size_t count) {
  constexpr std::size_t kLanes = hn::MaxLanes(Tag());
  if constexpr (kLanes == 1) {
    hn::StoreU(number, Tag(), to);
  } else {
#if HWY_TARGET != HWY_SCALAR
    using Half = hn::Half<Tag>;
    if (count >= kLanes) return hn::StoreU(number, Tag(), to);
    auto half = hn::LowerHalf(Half(), number);
    if (kLanes > 2 && count > kLanes / 2) {
      hn::StoreU(half, Half(), to);
      half = hn::UpperHalf(Half(), number);
      to += kLanes / 2;
      count -= kLanes / 2;
    }
    store_first<Half>(half, to, count);
#endif
  }
}

/// Doubles, in vectors of at most kMaxLanes. With kMaximises, a sum is its largest term.
template <std::size_t kMaxLanes, bool kMaximises = false>
struct Plain {
  using Tag = hn::CappedTag<double, kMaxLanes>;
  using Number = hn::Vec<Tag>;
  /// The lanes of a row's last vector that belong to it.
  struct Tail {
    hn::Mask<Tag> mask;
    std::size_t count;
  };
  static constexpr std::size_t kLanes = hn::MaxLanes(Tag());

  HWY_INLINE explicit Plain(std::size_t /*exponent_distance*/) {}

  HWY_INLINE static Tail first(std::size_t count) { return {hn::FirstN(Tag(), count), count}; }
  HWY_INLINE static Number zero() { return hn::Zero(Tag()); }
  HWY_INLINE static Number constant(double number) { return hn::Set(Tag(), number); }
  HWY_INLINE static Number broadcast(const double* from) { return hn::Set(Tag(), *from); }
  HWY_INLINE static Number load(const double* from) { return hn::LoadU(Tag(), from); }
  HWY_INLINE static Number load(const double* from, [[maybe_unused]] Tail tail) {
    if constexpr (kLanes == 1) return load(from);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
    return hn::MaskedLoad(tail.mask, Tag(), from);
#else
    // Here MaskedLoad reads every lane, and the next entry may be one that another thread writes.
    static_assert(kLanes <= 2);
    return tail.count >= kLanes ? load(from) : hn::IfThenElseZero(tail.mask, broadcast(from));
#endif
  }
  HWY_INLINE static void store(Number number, double* to) { hn::StoreU(number, Tag(), to); }
  HWY_INLINE static void store(Number number, double* to, Tail tail) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    kLanes == 1 ? store(number, to) : hn::BlendedStore(number, tail.mask, Tag(), to);
#else
    // Here BlendedStore is slow, as on AMD's AVX2, or it rewrites entries of another thread's.
    store_first<Tag>(number, to, tail.count);
#endif
  }
  HWY_INLINE static Number total(Number number) {
    return kMaximises ? hn::MaxOfLanes(Tag(), number) : hn::SumOfLanes(Tag(), number);
  }
  HWY_INLINE static void store_total(Number number, double* to) {
    *to = hn::GetLane(total(number));
  }
  HWY_INLINE static Number add(Number a, Number b) {
    return kMaximises ? hn::Max(a, b) : hn::Add(a, b);
  }
  HWY_INLINE static Number multiply(Number a, Number b) { return hn::Mul(a, b); }
  HWY_INLINE static Number multiply_add(Number a, Number b, Number sum) {
    return kMaximises ? add(multiply(a, b), sum) : hn::MulAdd(a, b, sum);
  }
};

/// Numbers in the form of extended.hpp.
template <std::size_t kMaxLanes, bool kMaximises = false>
class Extended {
  using Part = Plain<kMaxLanes, kMaximises>;
  using Tag = typename Part::Tag;
  using Vector = typename Part::Number;
  using Bits = hn::RebindToUnsigned<Tag>;

 public:
  struct Number {
    // On Arm, g++ builds implicit constructors without the target's instructions, and then fails.
    Number() = default;
    HWY_INLINE Number(Vector significands, Vector exponents)
        : significand(significands), exponent(exponents) {}

    Vector significand;
    Vector exponent;
  };
  using Tail = typename Part::Tail;
  static constexpr std::size_t kLanes = Part::kLanes;

  HWY_INLINE explicit Extended(std::size_t exponent_distance) : distance_(exponent_distance) {}

  HWY_INLINE static Tail first(std::size_t count) { return Part::first(count); }
  HWY_INLINE static Number zero() { return {Part::zero(), Part::constant(kExponentOfZero)}; }
  HWY_INLINE static Number constant(double number) {
    const ExtendedParts parts = extend(number);
    return {Part::constant(parts.significand), Part::constant(parts.exponent)};
  }
  HWY_INLINE Number broadcast(const double* from) const {
    return {Part::broadcast(from), Part::broadcast(from + distance_)};
  }
  HWY_INLINE Number load(const double* from) const {
    return {Part::load(from), Part::load(from + distance_)};
  }
  HWY_INLINE Number load(const double* from, Tail tail) const {
    return {Part::load(from, tail),
            hn::IfThenElse(tail.mask, Part::load(from + distance_), zero().exponent)};
  }
  HWY_INLINE void store(Number number, double* to) const {
    number = normalized(number);
    Part::store(number.significand, to);
    Part::store(number.exponent, to + distance_);
  }
  HWY_INLINE void store(Number number, double* to, Tail tail) const {
    number = normalized(number);
    Part::store(number.significand, to, tail);
    Part::store(number.exponent, to + distance_, tail);
  }
  HWY_INLINE void store_total(Number number, double* to) const {
    const Vector exponent = hn::MaxOfLanes(Tag(), number.exponent);
    number = normalized({Part::total(at_exponent(number, exponent)), exponent});
    *to = hn::GetLane(number.significand);
    to[distance_] = hn::GetLane(number.exponent);
  }
  HWY_INLINE static Number add(Number a, Number b) {
    const Vector exponent = hn::Max(a.exponent, b.exponent);
    return {Part::add(at_exponent(a, exponent), at_exponent(b, exponent)), exponent};
  }
  HWY_INLINE static Number multiply(Number a, Number b) {
    return {hn::Mul(a.significand, b.significand), hn::Add(a.exponent, b.exponent)};
  }
  HWY_INLINE static Number multiply_add(Number a, Number b, Number sum) {
    return add(multiply(a, b), sum);
  }

 private:
  static constexpr int kFractionBits = 52;
  static constexpr double kBias = 1023;
  /// Adding this to a small whole number leaves it in the low bits.
  static constexpr double kLowBits = 0x1p52;

  /// The significand of `number` when it is written with the larger `exponent`. A number that is
  /// 2^-200 of its sum is lost to rounding anyway, and the floor keeps results normal, and so fast.
  HWY_INLINE static Vector at_exponent(Number number, Vector exponent) {
    const Vector shift = hn::Max(hn::Sub(number.exponent, exponent), Part::constant(-200));
    const auto biased = hn::BitCast(Bits(), hn::Add(shift, Part::constant(kLowBits + kBias)));
    return hn::Mul(number.significand, hn::BitCast(Tag(), hn::ShiftLeft<kFractionBits>(biased)));
  }

  HWY_INLINE static Number normalized(Number number) {
    const auto bits = hn::BitCast(Bits(), number.significand);
    const Vector biased =
        hn::Or(hn::BitCast(Tag(), hn::ShiftRight<kFractionBits>(bits)), Part::constant(kLowBits));
    const Vector shift = hn::Sub(biased, Part::constant(kLowBits + kBias));
    const auto fraction = hn::And(bits, hn::Set(Bits(), (std::uint64_t{1} << kFractionBits) - 1));
    const auto is_zero = hn::Eq(number.significand, Part::zero());
    return {hn::IfThenZeroElse(is_zero, hn::Or(hn::BitCast(Tag(), fraction), Part::constant(1))),
            hn::IfThenElse(is_zero, zero().exponent, hn::Add(number.exponent, shift))};
  }

  std::size_t distance_;
};

}  // namespace fulldo::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
