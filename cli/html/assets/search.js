// The recorded search, and what it looks like at each position. Position 0 is the solution, and k is step k.

/** @typedef {[variable: number, code: number, text: string]} Assigned */
/** @typedef {{code: number, text: string, source: string, latest: boolean, blamed: boolean, rejected: boolean}} Cell */
/**
 * @typedef {object} TreeNode A start, a choice or a move.
 * @property {object} step
 * @property {number} position
 * @property {TreeNode | undefined} parent
 * @property {TreeNode[]} children
 * @property {number} solvedAt The position at which it proved a solution.
 * @property {number} solvedBelowAt The same, for the first solution at or below it.
 */
/**
 * @typedef {object} Moment
 * @property {number} position
 * @property {object | undefined} step
 * @property {TreeNode[]} path From the start to the node that the step is about.
 * @property {Map<number, Cell>} cells
 * @property {Assigned[][]} states In a state space, those on the path.
 * @property {boolean} solved
 */

const data = JSON.parse(part("data").textContent);
const { steps, names, constraints } = data.search;

/** @type {TreeNode[]} */
const nodes = [];
/** @type {TreeNode[]} */
const nodeOfStep = steps.map((step, index) => {
  const parent = step.kind === "start" ? undefined : nodes[step.parent];
  if (step.kind === "backtrack") return parent;
  if (step.kind === "solution") {
    parent.solvedAt = index + 1;
    for (let node = parent; node?.solvedBelowAt === Infinity; node = node.parent) node.solvedBelowAt = index + 1;
    return parent;
  }
  const node = { step, position: index + 1, parent, children: [], solvedAt: Infinity, solvedBelowAt: Infinity };
  parent?.children.push(node);
  nodes.push(node);
  return node;
});

/** @param {TreeNode | undefined} last */
function pathTo(last) {
  const path = [];
  for (let node = last; node; node = node.parent) path.push(node);
  return path.reverse();
}

/** @param {Assigned[]} values @param {object} marks @param {Map<number, Cell>} cells */
function cellsOf(values, marks = {}, cells = new Map()) {
  for (const [variable, code, text] of values) cells.set(variable, { code, text, ...marks });
  return cells;
}

/** @param {TreeNode[]} path @param {object} step */
function cellsAlong(path, step) {
  const cells = cellsOf(data.clues, { source: "clue" });
  for (const { step: taken } of path) {
    const latest = taken === step;
    if (taken.kind === "choice") {
      cellsOf([taken.subject], { source: "chosen", latest, rejected: Boolean(taken.rejection) }, cells);
    }
    cellsOf(taken.deductions ?? [], { source: "deduced", latest }, cells);
  }
  for (const variable of step.rejection?.variables ?? []) cells.set(variable, { ...cells.get(variable), blamed: true });
  return cells;
}

/** Marks what differs from the state before. @param {Assigned[][]} states @param {boolean} failed */
function cellsOfLastState(states, failed) {
  const [state = [], before = state] = states.slice(-2).reverse();
  const changed = state.filter(([, , text], at) => text !== before[at][2]);
  return cellsOf(changed, { source: "chosen", latest: true, rejected: failed }, cellsOf(state));
}

/** @param {number} position @returns {Moment} */
function momentAt(position) {
  if (position === 0) {
    const states = data.solution?.states ?? [];
    const values = cellsOf(states.at(-1) ?? [], { source: data.clues.length > 0 ? "chosen" : undefined });
    const path = pathTo(nodes.findLast((node) => node.solvedAt < Infinity) ?? nodes[0]);
    return { position, path, states, cells: cellsOf(data.clues, { source: "clue" }, values), solved: states.length > 0 };
  }
  const step = steps[position - 1];
  const path = pathTo(nodeOfStep[position - 1]);
  const states = path.map((node) => node.step.state).filter(Boolean);
  const cells = data.hasMoves
    ? cellsOfLastState(step.rejection && !step.state ? states.slice(-1) : states, Boolean(step.rejection))
    : cellsAlong(path, step);
  return { position, step, path, states, cells, solved: step.kind === "solution" };
}

/** @param {Assigned} value */
function assignmentText([variable, , text]) {
  return `${names[variable]} = ${text}`;
}

/** @param {object} rejection @returns {Child[]} */
function rejectionWords(rejection) {
  const cited = constraints[rejection.constraint];
  if (cited) {
    const where = cited.where ? `, ${cited.where}` : "";
    return [" This breaks ", html("code", {}, clipped(cited.title, 90)), ` (line ${cited.line}${where}).`];
  }
  return [{
    noBetter: " This cannot beat the best so far.",
    outsideDomain: " This puts a value outside its domain.",
    onPath: " This state is on the path already.",
    seenBefore: " This state has been reached before.",
  }[rejection.kind]];
}

/** @param {Assigned[]} deductions @returns {Child[]} */
function deductionWords(deductions) {
  const mostNamed = 3;
  const named = deductions.slice(0, mostNamed).map((value, at) => [at > 0 && ", ", html("code", {}, assignmentText(value))]);
  const others = deductions.length - mostNamed;
  return [" That forces ", ...named.flat(), others > 0 ? ` and ${others} more.` : "."];
}

/** @param {Moment} moment @returns {Child[]} */
function stepWords({ step, path }) {
  const code = (text) => html("code", {}, text);
  const last = path.at(-1).step;
  const made = last.kind === "choice" ? assignmentText(last.subject) : last.subject;
  switch (step.kind) {
    case "start":
      return [data.hasMoves ? "Begin at the start." : data.clues.length > 0 ? "Begin with the clues." : "Begin with nothing chosen."];
    case "choice":
      return ["Try ", code(made), "."];
    case "move":
      return ["Try the move ", code(made), "."];
    case "solution":
      return [step.objectives ? `A solution, with objective ${step.objectives.join(", ")}.` : "A solution."];
    default:
      return [
        ...(data.hasMoves ? ["No move is left here"] : ["No value is left for ", code(names[step.subject])]),
        ...(last.kind === "start" ? [", so the search is over."] : [", so backtrack and undo ", code(made), "."]),
      ];
  }
}

/** @param {Moment} moment @returns {Child[]} */
function captionOf(moment) {
  const { step } = moment;
  if (!step) {
    const unsolved = data.search.cut ? "The steps on this page reach no solution." : "There is no solution.";
    return [moment.solved ? "This is a solution." : unsolved, " Press → or Play to follow the search."];
  }
  return [stepWords(moment), step.deductions ? deductionWords(step.deductions) : [], step.rejection ? rejectionWords(step.rejection) : []].flat();
}
