// What a term of a formula adds to a sum, for an entry whose `value` is filled in if it is `missing`.
const onScale = (number, shift) => (shift === null ? number : Math.log(number + shift));

function restrictedCubic(x, knot, first, penultimate, last) {
  const cube = (start) => Math.max(x - start, 0) ** 3;
  const tails = cube(last) * (penultimate - knot) - cube(penultimate) * (last - knot);
  return (cube(knot) + tails / (last - penultimate)) / (last - first) ** 2;
}

const TERMS = {
  value: (value) => value,
  log: (value, { shift }) => onScale(value, shift),
  cubic: (value, { against, knots, shift }) => restrictedCubic(...[value, against, ...knots].map((number) => onScale(number, shift))),
  "≥": (value, { against }) => value >= against,
  "<": (value, { against }) => value < against,
  is: (value, { against }) => value === against,
  "is not": (value, { against }) => value !== against,
  missing: (value, part, missing) => missing,
};

const heldWithin = (value, [low, high]) => (low !== null && value < low ? low : high !== null && value > high ? high : value);
const adds = (part, { value, missing = false }, label = 0) => part.weights[label] * TERMS[part.test](heldWithin(value, part.limits), part, missing);

