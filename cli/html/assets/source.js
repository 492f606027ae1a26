// The spec's text, with the line that fails marked.

const TOKEN = /(#.*)|("[^"]*"|'[^']*')|(^\s*(?:param|let|var|aux|given|constraint|prefer|def|import|assert|goal|show|state|move|target)\b|\b(?:for|in|if|else|and|or|not|return)\b)/;
const TOKEN_KINDS = ["", "comment", "string", "keyword"];

/** @param {string} text */
function sourceLines(text) {
  let inLongString = false;
  return text.replace(/\r?\n$/, "").split(/\r?\n/).map((line, at) => {
    const quotes = line.split('"""').length - 1;
    const pieces = inLongString || quotes > 0 ? [line] : line.split(TOKEN);
    inLongString = inLongString !== (quotes % 2 === 1);
    return html("div", { class: "line", "data-number": at + 1 },
      pieces.map((piece, index) => piece && html("span", { class: TOKEN_KINDS[index % TOKEN_KINDS.length] }, piece)));
  });
}

/** @type {object | undefined} */
let sourceShown;

/** @param {Moment} moment */
function showSource({ step }) {
  const panel = part("source");
  const cited = constraints[step?.rejection?.constraint];
  const source = data.sources.find(({ name }) => name === cited?.file) ?? (step && sourceShown) ?? data.sources[0];
  if (source !== sourceShown) {
    sourceShown = source;
    part("source-title").textContent = source.name;
    panel.replaceChildren();
    filled(panel, {}, sourceLines(source.text));
  }
  panel.querySelector(".failing")?.classList.remove("failing");
  const line = cited?.file === source.name && panel.children[cited.line - 1];
  if (!line) return;
  line.classList.add("failing");
  bringIntoView(panel, line.offsetTop);
}
