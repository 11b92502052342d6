// Wine gives a program on a pseudoconsole no standard handles. This opens them, and starts the command line as it is.
const { spawn } = require('node:child_process');
const { openSync } = require('node:fs');

const { TANDEM_TEST_LINE: line, ...env } = process.env;
const [, argv0, rest] = /^("[^"]*"|\S+) ?(.*)$/s.exec(line);
const [input, output] = ['CONIN$', 'CONOUT$'].map((name) => openSync(`\\\\.\\${name}`, 'r+'));
const options = { argv0, env, stdio: [input, output, output], windowsVerbatimArguments: true };
spawn(argv0.replaceAll('"', ''), rest ? [rest] : [], options).on('exit', (code) => process.exit(code));
