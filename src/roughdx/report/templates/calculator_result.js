// A model's result for one patient. `entries` has what was read from each field, by column.
const MOST_NAMED = 3;

const sumsOf = (model, entryOf) => model.starts.map((start, label) => model.parts.reduce((sum, part) => sum + adds(part, entryOf(part.name), label), start));
const isFlagged = (model, risk) => risk >= model.threshold - 1e-7;
const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const classed = (className, text) => Object.assign(make("b", text), { className });

// A Cox model's risk. Within each step of time, the causes share the events as their hazards do.
function riskByHorizon(baseline, [sum, competingSum = 0]) {
  const ratios = [sum, competingSum].map((log) => Math.exp(heldWithin(log, [-100, 100])));
  let [risk, eventFree] = [0, 1];
  baseline.forEach((hazards, step) => {
    const [event, competing] = ratios.map((ratio, cause) => ratio * (hazards[cause] - (baseline[step - 1]?.[cause] ?? 0)));
    const total = Math.max(event + competing, 1e-300);
    risk += (eventFree * -Math.expm1(-total) * event) / total;
    eventFree *= Math.exp(-total);
  });
  return Math.min(risk, 1);
}

function risks(model, sums) {
  if (model.baseline.length) {
    const risk = riskByHorizon(model.baseline, sums);
    return [1 - risk, risk];
  }
  if (model.risks.length) return [1 - model.risks[sums[0]], model.risks[sums[0]]];
  const odds = [0, ...sums].map((sum) => Math.exp(sum - Math.max(0, ...sums)));
  return odds.map((ofClass) => ofClass / odds.reduce((a, b) => a + b));
}

// Rounding never puts a risk on the wrong side of the threshold. A score keeps its card's digits.
function percent(model, risk) {
  const cut = parseFloat(model.threshold_text);
  const agrees = (shown) => model.threshold === null || shown >= cut === isFlagged(model, risk);
  if (risk < 0.001 && agrees(0) && agrees(0.0999)) return "under 0.1%";
  if (risk > 0.999 && agrees(99.9) && agrees(100)) return "over 99.9%";
  const fewest = risk < 0.001 ? 3 : model.risks.length || risk < 0.1 || risk > 0.99 ? 1 : 0;
  const shown = [fewest, fewest + 1].map((digits) => (100 * risk).toFixed(digits)).find((text) => agrees(Number(text)));
  return shown ? `${shown}%` : `${isFlagged(model, risk) ? "" : "just under "}${model.threshold_text}`;
}

function listed(inputs, text = ({ label }) => label) {
  const more = inputs.length - MOST_NAMED;
  return inputs.slice(0, MOST_NAMED).map(text).join("; ") + (more > 0 ? ` and ${more} more` : "");
}

// The lowest and highest risk that any choices and usual values of the unknown fields would give.
// Where events compete, each sum goes to its own extreme, so the range may be wider than need be.
function riskRange(model, sums, unknown) {
  const moved = (swings, end, sum) => unknown.reduce((total, { name }) => total + swings[name][end] - swings[name].unknown, sum);
  const risk = (end, otherEnd) => risks(model, sums.map((sum, label) => (label ? moved(model.competing_swings, otherEnd, sum) : moved(model.swings, end, sum))))[1];
  return [risk("least", "most"), risk("most", "least")].sort((a, b) => a - b);
}

// Each entry that moves the risk, with the risk at a typical value in its place. The largest is first.
function drivers(model, entries, label, risk) {
  const logit = (share) => Math.log(share + 1e-300) - Math.log(1 - share + 1e-16);
  return model.inputs
    .map((input) => {
      const without = risks(model, sumsOf(model, (name) => (name === input.name ? { value: input.fill } : entries.get(name))))[label];
      return { input, without, shift: logit(risk) - logit(without), text: `${input.label}: ${entries.get(input.name).text}` };
    })
    .filter(({ shift }) => shift)
    .sort((a, b) => Math.abs(b.shift) - Math.abs(a.shift));
}

const headed = (heading, lines) => (lines.length ? [make("h3", heading), make("ul", ...lines.map((line) => make("li", line)))] : []);

function cardLines(model, entries) {
  return model.inputs.flatMap(({ name, label, unit, choices, fill_text }) => {
    const { value, missing } = entries.get(name);
    const met = model.parts.filter((part) => part.name === name && adds(part, { value }));
    const lines = met.map(({ test, against, weights }) => {
      const condition = choices.find((choice) => choice.value === against)?.text ?? `${against} ${unit}`.trim();
      return `${test} ${condition}: ${plural(weights[0], "point")}`;
    });
    const notes = (met.length > 1 ? ` ${met.length === 2 ? "Both" : "All these"} lines count.` : "") + (missing ? ` It is unknown, and taken as ${fill_text}.` : "");
    return met.length ? [`${label} ${lines.join(", and ")}.${notes}`] : [];
  });
}

function refusal(model, named) {
  const [impossible, faulty, unconfirmed, unknown] = ["impossible", "fault", "unconfirmed", "missing"].map(named);
  if (impossible.length) return `No call: ${impossible[0].label} must be ${impossible[0].limits}.`;
  if (faulty.length) return `Correct ${faulty[0].label} to see the risk.`;
  if (unconfirmed.length) return `Correct or confirm ${listed(unconfirmed)} to see the risk.`;
  if (unknown.reduce((sum, { reliance }) => sum + reliance, 0) > model.most_missing + 1e-9) return "Enter more values to see the risk.";
}

// Returns the `summary` that stays in view, and the `reasons` that follow it.
function result(model, entries) {
  const named = (key) => model.inputs.filter(({ name }) => entries.get(name)[key]);
  const refused = refusal(model, named);
  if (refused) return { summary: [classed("open", refused)], reasons: [] };
  const sums = sumsOf(model, (name) => entries.get(name));
  const classRisks = risks(model, sums);
  const isBinary = classRisks.length === 2;
  const label = isBinary ? 1 : classRisks.indexOf(Math.max(...classRisks));
  const shown = (risk) => percent(model, risk);
  const width = ({ name }) => (isBinary ? model.swings[name].most - model.swings[name].least : 0);
  const unknown = named("missing").sort((a, b) => width(b) - width(a));
  const [low, high] = isBinary ? riskRange(model, sums, unknown) : [0, 0];
  const range = `${shown(low)} to ${shown(high)}`;
  const isOpen = model.threshold !== null && isFlagged(model, low) !== isFlagged(model, high);
  const summary = model.outcomes.flatMap((outcome, place) => {
    const line = make("strong", `Risk of ${outcome}: ${isOpen ? range : shown(classRisks[place])}`);
    line.dataset.risk = classRisks[place];
    return isBinary && place === 0 ? [] : [line];
  });
  const say = (text) => summary.push(make("span", text));
  if (isOpen) {
    summary.push(classed("open", `No verdict yet: it could lie on either side of the threshold of ${model.threshold_text}`));
    say(`Still unknown: ${listed(unknown)}.`);
  } else {
    if (model.threshold !== null) {
      const [side, words] = isFlagged(model, classRisks[1]) ? ["above", "▲ At or above"] : ["below", "▼ Below"];
      summary.push(classed(side, `${words} the threshold of ${model.threshold_text}`));
      say(model.threshold_record);
    }
    if (model.risks.length) say(`Total points: ${sums[0]}.`);
    if (unknown.length) say(`With ${plural(unknown.length, "value")} unknown, it could ${!isBinary ? "differ" : shown(low) === shown(high) ? "hardly differ" : `be ${range}`}.`);
  }
  const moving = drivers(model, entries, label, classRisks[label]);
  const [raising, lowering] = [1, -1].map((sign) => moving.filter(({ shift }) => sign * shift > 0));
  for (const { input, text, shift, without } of moving.slice(0, 1)) {
    const isStriking = Math.abs(shift) >= Math.log(STRIKING_ODDS) && !input.choices.length && !entries.get(input.name).missing;
    const check = isStriking ? ` Check it and its unit: with ${input.fill_text}, the risk would be ${shown(without)}.` : "";
    summary.push(make(isStriking ? "em" : "span", `${isBinary ? "" : `${model.outcomes[label]}: `}${shift > 0 ? "Raised" : "Lowered"} most by ${text}.${check}`));
  }
  if (named("unusual").length) say(`Unusual in the study: ${listed(named("unusual"))}.`);
  summary.push(make("small", `Cautions: ${model.briefs.join(". ")}.`));
  const compared = ({ input, text, without }) => [make("b", text), ` (with ${input.fill_text}, it would be ${shown(without)})`];
  const items = (movers) => movers.map((mover) => make("span", ...compared(mover)));
  const isTelling = ({ name }) => model.parts.some((part) => part.name === name && part.test === "missing");
  const reasons = [
    make("h2", "Behind this risk"),
    make("p", `${unknown.length ? "With typical values for what is unknown, the" : "The"} risk of ${model.outcomes[label]} is ${shown(classRisks[label])}. Each entry is set against a value that is typical of the study. This shows how the model works, and not what a treatment would do.`),
    ...headed("Raises it", items(raising)),
    ...headed("Lowers it", items(lowering)),
    ...headed("Unknown", unknown.map((input) => `${input.label}, taken as ${input.fill_text}${isTelling(input) ? ". The model also counts the fact that it is unknown." : ""}`)),
    ...headed(`Lines of the score that count: ${plural(sums[0], "point")}`, model.risks.length ? cardLines(model, entries) : []),
  ];
  return { summary, reasons };
}

