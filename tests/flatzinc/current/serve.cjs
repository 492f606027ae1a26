// Runs the MiniZinc compiler of the npm package, which is WebAssembly made for a browser's worker.
// Each line of input is a command, {args, files, input, outputFiles}, in JSON. Each line of output is what the
// command gave: {code, stdout, stderr, outputFiles}. One process serves many, because starting takes the longest.
"use strict";
const fs = require("node:fs");
const path = require("node:path");
const readline = require("node:readline");

const workerPath = require.resolve("minizinc/minizinc-worker.js");
const startWorker = new Function("addEventListener", "postMessage", "require", "__dirname", "WebAssembly",
                                 fs.readFileSync(workerPath, "utf8"));
const wasmURL = require.resolve("minizinc/minizinc.wasm");
const dataURL = require.resolve("minizinc/minizinc.data");

// Every worker gets the same compiled code.
const compiled = new WebAssembly.Module(fs.readFileSync(wasmURL));
const compiledOnce = Object.create(WebAssembly);
compiledOnce.instantiate = async (_bytes, imports) => ({ instance: new WebAssembly.Instance(compiled, imports) });

// Each command has a new worker, so that it starts with fresh memory and its own standard input.
async function run({ input = "", ...command }) {
  let unread = Buffer.from(input);
  const readSync = (_descriptor, buffer) => {
    const size = unread.copy(buffer);
    unread = unread.subarray(size);
    return size;
  };
  let receive;
  const messages = [];
  startWorker((_event, listener) => (receive = listener), (message) => messages.push(message),
              (name) => (name === "node:fs" ? { ...fs, readSync } : require(name)), path.dirname(workerPath),
              compiledOnce);
  await receive({ data: { wasmURL, dataURL } });
  await receive({ data: command });
  return { stdout: "", stderr: "", ...messages.find(({ type }) => type === "exit") };
}

(async () => {
  for await (const line of readline.createInterface({ input: process.stdin })) {
    console.log(JSON.stringify(await run(JSON.parse(line))));
  }
  process.exitCode = 0;  // The compiler leaves the last command's code here.
})();
