// The search tree so far. Each level has room for only so many nodes, so older subtrees are folded.

const TREE = {
  column: data.hasMoves ? 54 : 38,
  row: 40,
  gutter: 16 + 6.6 * Math.min(24, Object.values(names).reduce((most, name) => Math.max(most, name.length), 0)),
  mostLevels: 150,
};

/** @typedef {{node: TreeNode, slot: number, parentSlot: number, children: TreeNode[], folded: boolean}} Spot */

/** Unfolds the node on the path, then the newest others that fit. @param {Spot[]} level @param {TreeNode} onPath @param {number} room */
function unfold(level, onPath, room) {
  const wish = (spot) => (spot.node === onPath ? Infinity : spot.node.position);
  for (const spot of [...level].sort((first, second) => wish(second) - wish(first))) {
    spot.folded = spot.children.length > room && spot.node !== onPath;
    if (!spot.folded) room -= spot.children.length;
  }
}

/** Puts each as near its slot as the others and the edges allow. @param {Spot[]} level @param {number} room */
function spread(level, room) {
  level.forEach((spot, at) => { spot.slot = Math.max(spot.slot, at === 0 ? 0 : level[at - 1].slot + 1); });
  level.reduceRight((limit, spot) => (spot.slot = Math.min(spot.slot, limit)) - 1, room - 1);
}

/** @param {TreeNode[]} path @param {number} until @param {number} room @returns {Spot[][]} */
function layOut(path, until, room) {
  const spotOf = (node, slot, parentSlot) => ({ node, slot, parentSlot, children: node.children.filter((child) => child.position <= until) });
  const levels = [];
  for (let level = [spotOf(path[0], (room - 1) / 2)]; level.length > 0 && levels.length < TREE.mostLevels;) {
    levels.push(level);
    unfold(level, path[levels.length - 1], room);
    level = level.filter((spot) => !spot.folded).flatMap(({ children, slot }) => {
      const end = Math.max(room, children.indexOf(path[levels.length]) + 1 || children.length);
      return children.slice(end - room, end).map((child, at, kept) => spotOf(child, slot + at - (kept.length - 1) / 2, slot));
    });
    spread(level, room);
  }
  return levels;
}

/** @param {object} step */
function nodeTexts(step) {
  if (step.kind === "start") return { short: "start", long: "the start" };
  if (step.kind === "move") return { short: clipped(step.subject, 7), long: step.subject };
  return { short: clipped(step.subject[2], 4), long: assignmentText(step.subject) };
}

/** @param {Moment} moment @param {(position: number) => void} goTo */
function showTree(moment, goTo) {
  const panel = part("tree");
  const until = moment.position || steps.length;
  const path = moment.path.slice(10 - TREE.mostLevels);
  if (path.length === 0) return;
  const room = Math.max(4, Math.floor((panel.offsetWidth - TREE.gutter - 30) / TREE.column));
  const levels = layOut(path, until, room);
  const xOf = (slot) => TREE.gutter + (slot + 0.5) * TREE.column;
  const yOf = (depth) => (depth + 0.6) * TREE.row;
  const branch = ({ node, slot, parentSlot }, depth) => depth > 0 && svg("line", {
    class: classes({ branch: true, "on-path": node === path[depth] }), x1: xOf(parentSlot), y1: yOf(depth - 1) + 10, x2: xOf(slot), y2: yOf(depth) - 10 });
  const box = ({ node, slot, folded }, depth) => {
    const [x, y, width] = [xOf(slot), yOf(depth), node.parent ? TREE.column - 5 : 48];
    const { short, long } = nodeTexts(node.step);
    const looks = { node: true, "on-path": node === path[depth], failed: node.step.rejection, solved: node.solvedAt <= until, current: moment.step && node === path.at(-1) };
    const element = svg("g", { class: classes(looks) }, svg("title", {}, long),
      folded && svg("path", { class: classes({ folded, solved: node.solvedBelowAt <= until }), d: `M${x} ${y + 9}l8 13h-16z` }),
      svg("rect", { x: x - width / 2, y: y - 10, width, height: 20, rx: 10 }), svg("text", { x, y }, short));
    element.addEventListener("click", () => goTo(node.position));
    return element;
  };
  const variable = ({ step }, depth) => step.kind === "choice" &&
    svg("text", { class: "label right", x: TREE.gutter - 8, y: yOf(depth) }, clipped(names[step.subject[0]], 24));
  const each = (draw) => levels.map((level, depth) => level.map((spot) => draw(spot, depth)));
  panel.replaceChildren(svg("svg", { width: xOf(room), height: yOf(levels.length), role: "img", "aria-label": "the search tree" },
    each(branch), each(box), path.map(variable)));
  bringIntoView(panel, moment.step ? yOf(path.length - 1) : 0);
}
