// The tasks of the demo's other agents, each of which works in a worktree of its own.

/** @typedef {import('./turn.js').Turn} Turn */

const DISCOUNT = `const PERCENT_OFF = new Map([
  ['TEATIME', 10],
  ['REGULAR', 25],
]);

/** @param {number} cents @param {string} code */
export function discounted(cents, code) {
  const percent = PERCENT_OFF.get(code.trim().toUpperCase()) ?? 0;
  return Math.round(cents * (1 - percent / 100));
}
`;
const TAX = `/** @param {number} cents */
export const withTax = (cents) => cents * 1.0825;
`;
const IMPORT = "import { total } from './cart.js';\n";
const LAST_CASE = 'wanted: 1350 },\n';

/** @param {Turn} turn @param {string} line an import @param {string[]} cases */
function addTests(turn, line, cases) {
  const more = cases.map((each) => `  ${each},\n`).join('');
  turn.write('test.js', (text) =>
    text.replace(IMPORT, `${IMPORT}${line}\n`).replace(LAST_CASE, LAST_CASE + more),
  );
}

/** @type {Map<string, (turn: Turn) => Promise<unknown>>} */
export const TASKS = new Map([
  [
    'Add discount codes',
    async (turn) => {
      turn.write('discount.js', () => DISCOUNT);
      addTests(turn, "import { discounted } from './discount.js';", [
        "{ name: 'TEATIME takes off 10%', got: discounted(450, 'teatime'), wanted: 405 }",
        "{ name: 'a made-up code is ignored', got: discounted(450, 'FREE'), wanted: 450 }",
      ]);
      await turn.run('node test.js');
      await turn.say(
        'Two codes now work, in any letter case. Choose **Review** to comment, and **Land** to merge.',
      );
    },
  ],
  [
    'Charge sales tax',
    async (turn) => {
      turn.write('tax.js', () => TAX);
      addTests(turn, "import { withTax } from './tax.js';", [
        "{ name: 'a taxed tea costs 487', got: withTax(450), wanted: 487 }",
      ]);
      await turn.say('Tax is added. I did not run the tests, so see what the check in the sidebar says.');
    },
  ],
  [
    'Add a health check',
    async (turn) => {
      const health =
        "(request, response) => {\n  if (request.url === '/health') return void response.end('ok\\n');";
      const allowed = await turn.edit('server.js', '(_request, response) => {', health);
      await turn.say(
        allowed ? 'The server now answers at `/health`.' : 'You said no, so the file is as it was.',
      );
    },
  ],
]);

/** A review comment on a discount code's line, as Tandem quotes it, with a percentage among its words. */
const COMMENT = /^discount\.js:\d+\n```\n *\['(\w+)', \d+\],\n```\n\D*(\d{1,2})\b/m;

/** @param {string} message @returns {((turn: Turn) => Promise<unknown>) | undefined} */
export function taskFor(message) {
  const [, code, percent] = COMMENT.exec(message) ?? [];
  if (!code) return TASKS.get(message);
  return async (turn) => {
    const line = new RegExp(`'${code}', \\d+`);
    turn.write('discount.js', (text) => text.replace(line, `'${code}', ${Number(percent)}`));
    await turn.say(`${code} now takes off ${Number(percent)}%.`);
  };
}
