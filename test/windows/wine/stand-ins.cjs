// Loaded into Tandem under Wine, to stand in for the parts of Windows that Wine lacks. Nothing of Tandem's is replaced.
const childProcess = require('node:child_process');
const fs = require('node:fs');
const { createRequire, syncBuiltinESMExports } = require('node:module');
const path = require('node:path');

/** Wine's console takes an escape sequence for text, and would break one in two at the end of a row. */
const COLUMNS = 2000;
const CLEARING = '\x1b[2J\x1b[m\x1b[H';
/** The cursor's place, the terminal's attributes, focus reports and Windows' own form of keys. */
const HANDSHAKE = '\x1b[6n\x1b[c\x1b[?1004h\x1b[?9001h';
const ANSWERS = /\x1b\[\d+;\d+R\x1b\[\?[\d;]+c/;

/** Where Wine's console clears the screen, the real one asks for the cursor, and prints nothing until it is answered. */
function inheritCursor({ inSocket, outSocket }) {
  const [emit, write] = [outSocket.emit.bind(outSocket), inSocket.write.bind(inSocket)];
  let held;
  let heard = '';
  outSocket.emit = (event, text) => {
    if (event !== 'data') return emit(event, text);
    if (held === undefined) process.nextTick(emit, 'data', HANDSHAKE);
    held = (held ?? '') + text;
    return true;
  };
  inSocket.write = (bytes) => {
    heard += bytes;
    if (!ANSWERS.test(heard)) return true;
    Object.assign(outSocket, { emit });
    Object.assign(inSocket, { write });
    emit('data', held.replace(CLEARING, ''));
    return write(heard.replace(ANSWERS, ''));
  };
}

/** Wine cannot run the ConPTY that node-pty brings, so its own console answers the calls that are meant for that. */
function standInForConpty() {
  const load = createRequire(process.argv[1]);
  const binding = load('node-pty/lib/utils.js').loadNativeModule('conpty').module;
  const { startProcess, connect, kill } = binding;
  binding.startProcess = (file, _cols, rows, debug, pipe, _inheritCursor, bundled) => {
    if (!bundled) throw new Error("Windows' own ConPTY was asked for, which reorders marks");
    return startProcess(file, COLUMNS, rows, debug, pipe, false, false);
  };
  binding.connect = (id, line, cwd, env, _bundled, exited) => {
    const holder = `"${process.execPath}" "${path.join(__dirname, 'holder.cjs')}"`;
    return connect(id, holder, cwd, [...env, `TANDEM_TEST_LINE=${line}`], false, exited);
  };
  // Wine's console cannot be resized.
  binding.resize = () => undefined;
  binding.kill = (id) => kill(id, false);

  const pty = load('node-pty');
  const { spawn } = pty;
  pty.spawn = (file, args, options) => {
    const terminal = spawn(file, args, options);
    if (options.conptyInheritCursor) inheritCursor(terminal._agent);
    return terminal;
  };
}

/** Wine has no Windows PowerShell and no CIM, so PowerShell 7 runs the query against a function of the same name. */
function standInForCim() {
  const { spawn } = childProcess;
  const cim = fs.readFileSync(path.join(__dirname, 'cim.ps1'), 'utf8');
  childProcess.spawn = (file, args, options) =>
    /WindowsPowerShell/.test(file) && args.at(-1).includes('Get-CimInstance')
      ? spawn('pwsh.exe', [...args.slice(0, -1), `${cim}\n${args.at(-1)}`], options)
      : spawn(file, args, options);
}

/** Wine has no aliases of Store apps. Node fails to follow a real one, with EACCES. */
function standInForAliases() {
  const { statSync } = fs;
  fs.statSync = (file, options) => {
    if (/\\WindowsApps\\./.test(file) && fs.existsSync(file))
      throw Object.assign(new Error(`EACCES: permission denied, stat '${file}'`), { code: 'EACCES' });
    return statSync(file, options);
  };
}

/** Tandem runs on Electron's Node, which is newer than any Windows build of Node that can be had here. */
function standInForNewerNode() {
  RegExp.escape ??= (text) =>
    text.replaceAll(/[^\w\P{ASCII}]/gu, (one) => `\\x${Buffer.from(one).toString('hex')}`);
  globalThis.AsyncDisposableStack ??= class {
    #stops = [];
    defer(stop) {
      this.#stops.unshift(stop);
    }
    disposeAsync() {
      return this.#stops.reduce((before, stop) => before.finally(stop), Promise.resolve());
    }
  };
}

standInForNewerNode();
if (process.argv[1]?.endsWith('serve.js')) standInForConpty();
standInForCim();
standInForAliases();
// A thread of node-pty's would load this file again.
process.execArgv.length = 0;
syncBuiltinESMExports();
