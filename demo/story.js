// What the first scripted agent says and does. The words are fixed; the commands and their results are real.
import { readFileSync, writeFileSync } from 'node:fs';
import { taskFor } from './tasks.js';

/** @typedef {import('./turn.js').Turn} Turn */

export const REQUEST = 'Fix the failing test, then deploy';
const STEPS = ['Run the tests', 'Fix the bug', 'Deploy'];
export const BUG = '=> item.cents)';
export const FIX = '=> item.cents * item.quantity)';
const AGAIN = 'Send `/again` to start over.';

/** @param {Turn} turn */
async function play(turn) {
  await turn.say(
    'I am **a script, not a model**, but my commands are real. They run in the shell below, which you and I share.',
  );
  turn.plan(STEPS, 0);
  const before = await turn.run('node test.js');
  if (before.passed) return turn.say(`The tests already pass, so I have nothing to fix. ${AGAIN}`);

  turn.plan(STEPS, 1);
  if (!readFileSync('cart.js', 'utf8').includes(BUG))
    return turn.say('`cart.js` has changed, and I know only one fix. Run `git restore .` and send `/again`.');
  await turn.say('`total` forgets the quantity. I need your permission to change it.');
  if (!(await turn.edit('cart.js', BUG, FIX)))
    return turn.say(`You said no, so the file is as it was. ${AGAIN}`);
  const after = await turn.run('node test.js');
  if (!after.passed) return turn.say(`The tests did not pass, and my script does not cover that. ${AGAIN}`);

  turn.plan(STEPS, 2);
  let deploy = await turn.run('node deploy.js');
  if (deploy.state === 'needs_secret')
    await turn.say(
      'The tests pass, and the deploy wants a password. **Type anything in the password box** and press Enter. I will not see it.',
    );
  if (deploy.state !== 'done') deploy = await turn.finish();
  if (!deploy.passed) return turn.say(`The deploy did not finish. ${AGAIN}`);

  turn.plan(STEPS, 3);
  await turn.say(
    `Deployed, or so it pretends. I got the result and never the password. The shell is yours too: try \`git diff --stat\` in it. The other agents are in the sidebar.\n\n${AGAIN} For a real agent, quit this demo, run \`npm start\` and choose **New agent**.`,
  );
}

/** @param {string} message @param {Turn} turn */
export function answer(message, turn) {
  const task = taskFor(message);
  if (task) return task(turn);
  const again = message.trim() === '/again';
  if (again) writeFileSync('cart.js', readFileSync('cart.js', 'utf8').replace(FIX, BUG));
  if (again || message === REQUEST) return play(turn);
  return turn.say(
    `I am a script, so I cannot understand that. Claude Code or Gemini CLI would answer here. ${AGAIN}`,
  );
}
