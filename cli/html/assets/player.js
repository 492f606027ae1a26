// The controls and the keys.

let position = 0;
/** @type {number | undefined} */
let timer;

/** @param {number} wanted */
function goTo(wanted) {
  position = Math.max(0, Math.min(steps.length, wanted));
  const moment = momentAt(position);
  const looks = { failed: moment.step?.rejection, solved: moment.solved, undone: moment.step?.kind === "backtrack" };
  part("caption").replaceChildren();
  filled(part("caption"), { class: classes(looks) }, captionOf(moment));
  part("position").value = position;
  part("counter").textContent = position === 0 ? `${steps.length} steps` : `step ${position} of ${steps.length}`;
  part("back").disabled = position === 0;
  part("forward").disabled = position === steps.length;
  showPicture(moment);
  showTree(moment, pauseAt);
  showSource(moment);
}

function pause() {
  clearTimeout(timer);
  timer = undefined;
  part("play").textContent = "Play";
}

/** @param {number} wanted */
function pauseAt(wanted) {
  pause();
  goTo(wanted);
}

function playOn() {
  goTo(position < steps.length ? position + 1 : 1);
  part("play").textContent = "Pause";
  timer = setTimeout(playOn, Number(part("speed").value));
  if (position === steps.length) pause();
}

const actions = {
  first: () => pauseAt(0),
  back: () => pauseAt(position - 1),
  forward: () => pauseAt(position + 1),
  play: () => (timer === undefined ? playOn() : pause()),
  theme: () => document.documentElement.classList.toggle("dark"),
};
const keys = {
  ArrowLeft: actions.back,
  ArrowRight: actions.forward,
  " ": actions.play,
  Home: actions.first,
  End: () => pauseAt(steps.length),
  n: () => pauseAt(steps.findIndex((step, at) => at >= position && step.kind === "solution") + 1 || steps.length),
};

for (const [id, action] of Object.entries(actions)) part(id).addEventListener("click", action);
part("position").addEventListener("input", (event) => pauseAt(Number(event.target.value)));
document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || !Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  keys[event.key]();
});
window.addEventListener("resize", () => goTo(position));

const method = data.search.plain ? "plain backtracking" : data.hasMoves ? "" : "backtracking with propagation";
document.documentElement.classList.toggle("dark", matchMedia("(prefers-color-scheme: dark)").matches);
document.title = part("title").textContent = data.sources[0].name.split("/").at(-1);
part("summary").textContent = data.summary.split("\n")[0];
part("tree-title").textContent = method ? `Search tree: ${method}` : "Search tree";
part("note").textContent = data.search.cut ? `The search is long, so it is cut after ${steps.length} steps.` : "The whole search is shown.";
part("position").max = steps.length;
goTo(Number(/^#step=(\d+)$/.exec(location.hash)?.[1] ?? 0));
