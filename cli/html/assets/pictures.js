// The variables at one moment, as a board, a maze, a chart of tasks, or tables.

/** Far apart for neighbouring numbers. @param {number} number */
function hueStyle(number) {
  return `--hue: ${(210 + number * 137.5) % 360}`;
}

/** @param {Cell | undefined} cell */
function cellClasses(cell) {
  return `${cell?.source ?? ""} ${classes({ latest: cell?.latest, blamed: cell?.blamed, rejected: cell?.rejected })}`;
}

/** @param {object} array @param {number} at @param {number} width @param {Cell | undefined} cell @param {boolean} isBrief */
function tableCell(array, at, width, cell, isBrief = false) {
  const starts = (before) => array.blocks && array.blocks[before] !== array.blocks[at];
  const isBool = array.type === "bool";
  const looks = classes({
    "edge-top": starts(at - width),
    "edge-left": starts(at % width === 0 ? -1 : at - 1),
    on: isBool && cell?.code === 1,
    tinted: array.type === "string" && cell?.text !== undefined,
  });
  const text = isBool ? { true: "✓", false: "·" }[cell?.text] : isBrief ? [...cell?.text ?? ""][0] : cell?.text;
  return html("td", { class: `${cellClasses(cell)} ${looks}`, style: hueStyle(cell?.code ?? 0), "data-variable": array.first + at }, text);
}

/** The last axis runs across, and a long list wraps. @param {object} array */
function tableShape({ axes, size }) {
  const longestRow = 12;
  const width = axes.length === 0 ? 1 : axes.length > 1 ? axes.at(-1).length : Math.min(size, longestRow);
  return { width, height: Math.ceil(size / Math.max(width, 1)) };
}

/** @param {string[][]} axes @param {number} row */
function rowLabel(axes, row) {
  const keys = [];
  for (const axis of axes.slice(0, -1).reverse()) {
    keys.unshift(axis[row % axis.length]);
    row = Math.floor(row / axis.length);
  }
  return keys.join(", ");
}

/** @param {object} array @param {Map<number, Cell>} cells @param {number} cellSize @param {boolean} hasKeys */
function arrayTable(array, cells, cellSize, hasKeys) {
  const mostCells = 10000;
  if (!array.axes || array.size > mostCells) return html("p", { class: "remark" }, `${array.name} is too large to draw.`);
  const { width, height } = tableShape(array);
  const isList = array.axes.length === 1;
  const hasRowKeys = hasKeys && array.axes.length > 1;
  // Where words would not fit, their initials and a key stand for them.
  const words = new Map(upTo(array.type === "string" ? array.size : 0).map((at) => cells.get(array.first + at))
    .filter((cell) => cell?.text).map((cell) => [cell.text, cell.code]));
  const isBrief = array.type === "string" && width * 56 > part("picture").clientWidth;
  const legend = [...words].sort((first, second) => first[1] - second[1])
    .map(([text, code]) => html("span", { class: "key", style: hueStyle(code) }, text));
  const header = (keys) => html("tr", {}, hasRowKeys && html("th"), keys.map((key) => html("th", {}, key)));
  const rows = upTo(height).map((row) => {
    const places = upTo(width).map((column) => row * width + column).filter((at) => at < array.size);
    return [
      hasKeys && isList && header(places.map((at) => array.axes[0][at])),
      html("tr", {}, hasRowKeys && html("th", {}, rowLabel(array.axes, row)),
        places.map((at) => tableCell(array, at, width, cells.get(array.first + at), isBrief))),
    ];
  });
  return html("table", { class: classes({ blocks: array.blocks, words: array.type === "string" && !isBrief, tight: cellSize < 24 }), style: `--cell: ${cellSize}px` },
    hasKeys && html("caption", {}, array.name, isBrief && legend), hasRowKeys && header(array.axes.at(-1)), rows);
}

/** Single variables share one table. @param {object[]} arrays @param {Map<number, Cell>} cells @param {number} cellSize */
function singlesTable(arrays, cells, cellSize) {
  const perRow = 8;
  const rows = upTo(Math.ceil(arrays.length / perRow)).map((row) => arrays.slice(row * perRow, (row + 1) * perRow));
  return rows.length > 0 && html("table", { style: `--cell: ${cellSize}px` }, rows.map((row) => [
    html("tr", {}, row.map((array) => html("th", {}, array.name))),
    html("tr", {}, row.map((array) => tableCell(array, 0, 1, cells.get(array.first)))),
  ]));
}

/** @param {Map<number, Cell>} cells @param {number} cellSize @param {boolean} hasKeys */
function tables(cells, cellSize, hasKeys) {
  const isSingle = (array) => array.axes?.length === 0;
  return [
    ...data.arrays.filter((array) => !isSingle(array)).map((array) => arrayTable(array, cells, cellSize, hasKeys)),
    singlesTable(data.arrays.filter(isSingle), cells, Math.min(cellSize, 44)),
  ];
}

/** @param {Moment} moment */
function drawTables(moment) {
  const shapes = data.arrays.filter((array) => array.axes?.length > 0).map(tableShape);
  const rows = shapes.reduce((total, { height }) => total + height + 1, shapes.length < data.arrays.length ? 2 : 0);
  const columns = Math.max(1, ...shapes.map(({ width }) => width + 1));
  const panel = part("picture");
  const fitting = Math.min((panel.clientHeight - 90) / rows, (panel.clientWidth - 60) / columns);
  return tables(moment.cells, Math.floor(Math.max(16, Math.min(60, fitting))), true);
}

/** The states of a solution, side by side. @param {Moment} moment */
function drawFilm({ states }) {
  const shown = states.slice(0, Math.max(2, Math.min(200, Math.floor(20000 / states[0].length))));
  const left = data.solution.moveCount + 1 - shown.length;
  const frames = shown.map((_, at) => html("figure", {},
    html("figcaption", {}, at === 0 ? "start" : `${at}. ${data.solution.moves[at - 1]}`),
    tables(cellsOfLastState(shown.slice(Math.max(0, at - 1), at + 1), false), 24, false)));
  return [html("div", { class: "film" }, frames), left > 0 && html("p", { class: "remark" }, `${left} more moves follow.`)];
}

/** @param {Moment} moment */
function drawBoard({ cells }) {
  const { values, least, byRow, piece } = data.picture;
  const [array] = data.arrays;
  const side = 40;
  const [width, height] = byRow ? [values, array.size] : [array.size, values];
  const pieces = upTo(array.size).map((key) => ({ key, cell: cells.get(array.first + key) }))
    .filter(({ cell }) => cell?.text !== undefined).map(({ key, cell }) => {
      const [column, row] = byRow ? [cell.code - least, key] : [key, cell.code - least];
      return { cell, row, column, x: (column + 0.5) * side, y: (row + 0.5) * side };
    });
  const blamed = pieces.filter(({ cell }) => cell.blamed);
  const keys = [array.axes[0], upTo(values).map((at) => String(least + at))];
  const [across, down] = byRow ? keys.reverse() : keys;
  const label = (text, x, y) => svg("text", { class: "label", x, y, "font-size": 6 + Math.max(width, height) / 2 }, text);
  return [svg("svg", { viewBox: `-22 -22 ${width * side + 26} ${height * side + 26}`, role: "img", "aria-label": array.name },
    svg("pattern", { id: "squares", width: 2 * side, height: 2 * side, patternUnits: "userSpaceOnUse" },
      svg("path", { class: "dark-square", d: `M${side} 0h${side}v${side}H0v${side}h${side}z` })),
    svg("rect", { class: "floor", width: width * side, height: height * side }),
    svg("rect", { fill: "url(#squares)", width: width * side, height: height * side }),
    Math.max(width, height) <= 24 && [
      across.map((key, at) => label(key, (at + 0.5) * side, -11)), down.map((key, at) => label(key, -11, (at + 0.5) * side))],
    blamed.length === 2 && svg("line", { class: "clash", x1: blamed[0].x, y1: blamed[0].y, x2: blamed[1].x, y2: blamed[1].y }),
    pieces.map(({ cell, row, column, x, y }) => svg("g", { class: `piece ${cellClasses(cell)}`, "data-square": `${row},${column}` },
      svg("circle", { cx: x, cy: y, r: side * 0.34 }), svg("text", { x, y, "font-size": 15 }, clipped(piece, 2)))))];
}

/** @param {Moment} moment */
function drawMaze({ position, step, states, solved }) {
  const { sizes, least, start, transposed, squares } = data.picture;
  const place = (first, second) => (transposed ? [first, second] : [second, first]);
  const squareOf = (codes) => place(codes[0] - least[0], codes[1] - least[1]);
  const squareAt = (state) => squareOf(state.map(([, code]) => code));
  const marked = (mark) => upTo(squares.length).filter((at) => squares[at] === mark).map((at) => place(Math.floor(at / sizes[1]), at % sizes[1]));
  const area = (name, list) => svg("path", { class: name, d: list.map(([x, y]) => `M${x} ${y}h1v1h-1z`).join(""), "shape-rendering": "crispEdges" });
  const line = (name, list, width) => svg("polyline", { class: name, "stroke-width": width, points: list.map(([x, y]) => `${x + 0.5},${y + 0.5}`).join(" ") });
  const dot = (name, [x, y], r) => svg("circle", { class: name, cx: x + 0.5, cy: y + 0.5, r, "stroke-width": 0.07 });
  const route = states.map(squareAt);
  const refused = step?.rejection && step.state ? route.pop() : undefined;
  const explored = nodes.filter((node) => node.position <= position && !node.step.rejection);
  const [width, height] = place(...sizes);
  const outcome = solved ? "solved" : "";
  return [svg("svg", { viewBox: `-0.1 -0.1 ${width + 0.2} ${height + 0.2}`, role: "img", "aria-label": "the states" },
    area("explored", explored.map((node) => squareAt(node.step.state))), area("walls", marked("#")), area("targets", marked("E")),
    svg("rect", { class: "floor", width, height, style: "fill: none", "vector-effect": "non-scaling-stroke" }),
    marked("E").slice(0, 500).map((square) => dot("flag", square, 0.32)),
    line(`route ${outcome}`, route, Math.max(0.16, Math.min(0.7, width / 120))),
    refused && route.length > 0 && line("route failed", [route.at(-1), refused], 0.1),
    dot("origin", squareOf(start), 0.2), route.length > 0 && dot(`walker ${outcome}`, route.at(-1), 0.22))];
}

/** The tasks of a lane that have their times. @param {object} lane @param {Map<number, Cell>} cells */
function placedTasks(lane, cells) {
  const valueOf = ([variable, scale, offset]) => (variable < 0 ? offset : cells.get(variable)?.code * scale + offset);
  const rowEnds = [];
  return lane.tasks.map((task) => ({ task, begin: valueOf(task.start), end: valueOf(task.start) + valueOf(task.length) }))
    .filter(({ begin, end }) => end > begin).sort((first, second) => first.begin - second.begin).map((placed) => {
      const free = lane.shared ? rowEnds.findIndex((end) => end <= placed.begin) : 0;
      const row = free < 0 ? rowEnds.length : free;
      rowEnds[row] = placed.end;
      return { ...placed, row };
    });
}

/** The array that holds a task's start. @param {object} task */
function arrayOfTask({ start: [variable] }) {
  return data.arrays.find(({ first, size }) => variable >= first && variable < first + size);
}

/** The keys in the name of a task's start, such as a job and a step, or else the name. @param {object} task */
function taskKeys({ name }) {
  return name.replace(/^[^[]*\[|[\]"()]/g, "").split(", ");
}

/** @param {Moment} moment */
function drawTasks({ cells }) {
  const [width, gap] = [680, 6];
  const lanes = data.picture.lanes.map((lane) => placedTasks(lane, cells));
  const solution = cellsOf(data.solution?.states[0] ?? []);
  const all = [...lanes, ...data.picture.lanes.map((lane) => placedTasks(lane, solution))].flat();
  const [earliest, latest] = [Math.min(0, ...all.map(({ begin }) => begin)), Math.max(1, ...all.map(({ end }) => end))];
  const left = 14 + 7 * Math.min(20, Math.max(...data.picture.lanes.map(({ name }) => name.length)));
  const xOf = (time) => left + ((time - earliest) / (latest - earliest)) * (width - left - 16);
  const rowCounts = lanes.map((tasks) => 1 + Math.max(0, ...tasks.map(({ row }) => row)));
  const rowHeight = Math.max(14, Math.min(64, 460 / rowCounts.reduce((total, rows) => total + rows)));
  const tops = rowCounts.reduce((list, rows) => [...list, list.at(-1) + rows * rowHeight + gap], [0]);
  const allTasks = data.picture.lanes.flatMap((lane) => lane.tasks);
  const groups = [...new Set(allTasks.map((task) => taskKeys(task)[0]))];
  const bar = (top) => ({ task, begin, end, row }) => {
    const [x, y, length] = [xOf(begin), top + row * rowHeight, xOf(end) - xOf(begin)];
    const keys = taskKeys(task);
    const label = [keys.join(", "), keys[0]].find((text) => text.length * 7.2 < length);
    const cell = cells.get(task.start[0]);
    return svg("g", { class: `task ${cellClasses(cell)}`, style: hueStyle(groups.indexOf(keys[0])) },
      svg("title", {}, `${task.name} = ${cell?.text ?? begin}`), svg("rect", { x, y: y + 2, width: length, height: rowHeight - 4, rx: 3 }),
      label && svg("text", { x: x + length / 2, y: y + rowHeight / 2 }, label));
  };
  const sample = allTasks.find(arrayOfTask);
  const perUnit = sample ? arrayOfTask(sample).denominator * Math.abs(sample.start[1]) : 1;
  const power = 10 ** Math.floor(Math.log10(Math.max(1, (latest - earliest) / perUnit / 10)));
  const stride = perUnit * power * ([1, 2, 5].find((times) => times * power * perUnit * 12 >= latest - earliest) ?? 10);
  const ticks = upTo(14).map((at) => (Math.ceil(earliest / stride) + at) * stride).filter((time) => time <= latest);
  return [svg("svg", { viewBox: `0 0 ${width} ${tops.at(-1) + 22}`, "font-size": 12, role: "img", "aria-label": "the tasks" },
    data.picture.lanes.map(({ name }, at) => [
      svg("rect", { class: "lane", x: left, y: tops[at], width: xOf(latest) - left, height: rowCounts[at] * rowHeight }),
      svg("text", { class: "label right", x: left - 8, y: (tops[at] + tops[at + 1] - gap) / 2 }, clipped(name, 20))]),
    ticks.map((time) => [svg("line", { class: "tick", x1: xOf(time), x2: xOf(time), y2: tops.at(-1) }),
      svg("text", { class: "label", x: xOf(time), y: tops.at(-1) + 10 }, String(time / perUnit))]),
    lanes.map((tasks, at) => tasks.map(bar(tops[at]))))];
}

/** @param {Moment} moment */
function showPicture(moment) {
  const isSolution = moment.position === 0 && moment.solved;
  const fallback = isSolution && data.hasMoves ? drawFilm : drawTables;
  const draw = { board: drawBoard, maze: drawMaze, tasks: drawTasks }[data.picture?.kind] ?? fallback;
  const shown = isSolution && data.solution.shown;
  part("picture-title").textContent = isSolution ? "Solution" : data.hasMoves ? "State" : "Values so far";
  part("picture").replaceChildren();
  const report = moment.position === 0 && data.summary.split("\n").slice(1).join("\n");
  filled(part("picture"), {}, [
    draw(moment),
    report && html("pre", { class: "report" }, report),
    shown && html("details", {}, html("summary", {}, "As the spec shows it"), html("pre", {}, shown)),
  ]);
}
