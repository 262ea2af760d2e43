// Numbers that cannot underflow. A real is {sign, log}, with the logarithm of its size. A chance is
// a real that also has `rest`, the logarithm of its complement. What is undefined is null.

const NEVER = -Infinity;
const ZERO = { sign: 0, log: NEVER };

const realOf = (number) => ({ sign: Math.sign(number), log: Math.log(Math.abs(number)) });
const numberOf = (real) => real.sign * Math.exp(real.log);
const bySize = (a, b) => (a.log === b.log ? 0 : b.log - a.log);

function logSum(logs) {
  let largest = NEVER;
  for (const log of logs) largest = Math.max(largest, log);
  if (largest === NEVER) return NEVER;
  let sum = 0;
  for (const log of logs) sum += Math.exp(log - largest);
  return largest + Math.log(sum);
}

// From the logarithms of the weights for an event and against it.
function chanceOf(yes, no) {
  const total = logSum([yes, no]);
  return total === NEVER ? null : { sign: Number(yes > NEVER), log: yes - total, rest: no - total };
}

// The chance of each of some states, from the logarithms of their weights.
function chancesOf(logs) {
  const total = logSum(logs);
  return logs.map((log, state) => {
    const share = Math.exp(log - total);
    // Subtracting a large share from 1 would lose the digits of what is left.
    const rest =
      share > 0.5 ? logSum(logs.filter((_, other) => other !== state)) : total + Math.log1p(-share);
    return chanceOf(log, rest);
  });
}

// The second chance less the first. It is ZERO if rounding in the passes could explain it.
function chanceChange(from, to) {
  const ROUNDING = 1e-9;
  const [before, after, way] =
    from.log <= from.rest ? [from.log, to.log, 1] : [from.rest, to.rest, -1];
  const gap = Math.abs(after - before);
  if (!(gap > ROUNDING)) return ZERO;
  return {
    sign: way * Math.sign(after - before),
    log: Math.max(before, after) + Math.log(-Math.expm1(-gap)),
  };
}

// As the command prints it: 0.1234 or 3.2e-1766. Only zero is "0", and only certainty is "1".
function chanceText({ log, rest = 0 }, decimals = 4) {
  if (log === NEVER) return "0";
  if (rest === NEVER) return "1";
  const value = Math.exp(log);
  if (1 - value < 10 ** -decimals) return `>0.${"9".repeat(decimals)}`;
  if (value > 0.0009999999) return value.toFixed(decimals);
  const power = log / Math.LN10;
  const digits = Number((10 ** (power - Math.floor(power))).toFixed(decimals - 2));
  return digits === 10 ? `1e${Math.floor(power) + 1}` : `${digits}e${Math.floor(power)}`;
}

const VALUE_FORMAT = new Intl.NumberFormat("en", { maximumSignificantDigits: 5 });
function valueText(number) {
  const size = Math.abs(number);
  const text =
    size > 0 && (size < 1e-4 || size >= 1e9) ? size.toExponential(3) : VALUE_FORMAT.format(size);
  return number < 0 ? `−${text}` : text;
}

const signText = (sign) => ["−", "", "+"][sign + 1];

// The sum of some terms, or 0 if they cancel to within rounding.
function sumOf(terms) {
  const sum = terms.reduce((a, b) => a + b, 0);
  return Math.abs(sum) > 1e-11 * terms.reduce((a, b) => a + Math.abs(b), 0) ? sum : 0;
}
