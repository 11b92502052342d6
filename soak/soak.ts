// The soak's plan. Restarts come first, because each resets what the app holds. All that follows is one process,
// measured once it is warm, after a long stretch with one page, and again after more crashes of the renderer.
import { startPuppet } from '../e2e/support/puppet.ts';
import { attach, restartAttached } from './acts/attach.ts';
import { damage, lock } from './acts/database.ts';
import { kill, strays } from './acts/endings.ts';
import { inbox } from './acts/inbox.ts';
import { machine } from './acts/machine.ts';
import { deaf, flood, lastWords } from './acts/output.ts';
import { retry } from './acts/retry.ts';
import { erase, reopen } from './acts/returns.ts';
import { filesHolding, secret, SECRET_PREFIX } from './acts/secret.ts';
import { claims, race, unknowns } from './acts/sharing.ts';
import { queries, rendererCrash, sizes, split } from './acts/window.ts';
import { killAtWork, landing, services } from './acts/work.ts';
import { App } from './app.ts';
import { Dice } from './dice.ts';
import { Far } from './far.ts';
import type { Ledger } from './ledger.ts';
import { Pace } from './pace.ts';
import { type Act, Stage } from './stage.ts';
import { baseline, returnsTo, type Usage, usageTable } from './usage.ts';

export interface Options {
  electron: string;
  seed: string;
  /** With 0, each phase takes only its fewest steps, with none of the `SLOW` acts, and nothing rests. */
  minutes: number;
  /** The names of the only acts to play. Default: all. */
  acts?: string[];
  ledger: Ledger;
  say: (line: string) => void;
  stop?: AbortSignal;
}

interface Phase {
  name: string;
  /** Of the run's time. */
  share: number;
  fewestSteps: number;
  /** Each step has one of these, and beside it some of `BACKGROUND`. A restart has the app to itself. */
  leads: Act[];
  /** The heading of the figures that are taken at its end. */
  measured?: string;
}

const BACKGROUND = [
  claims,
  race,
  unknowns,
  secret,
  flood,
  lastWords,
  deaf,
  strays,
  retry,
  inbox,
  services,
  landing,
  machine,
  attach,
];
const BESIDE_LEAD = 3;
const WINDOW = [queries, sizes, split, reopen, erase];
const RESTARTS = [kill, killAtWork, restartAttached, damage, lock];
/** Each starts programs of its own, and takes seconds. */
const SLOW = [services, landing, machine, attach, killAtWork, restartAttached];
export const ACT_NAMES = [...BACKGROUND, ...WINDOW, ...RESTARTS, rendererCrash].map(({ name }) => name);

const PHASES: Phase[] = [
  { name: 'restarts', share: 0.25, fewestSteps: 1, leads: [...RESTARTS, rendererCrash, ...WINDOW] },
  // Five steps play every act, so that nothing is loaded for the first time after the figures are taken.
  { name: 'warming up', share: 0.1, fewestSteps: 5, leads: WINDOW, measured: 'warm' },
  { name: 'one page', share: 0.5, fewestSteps: 0, leads: WINDOW, measured: 'one page' },
  {
    name: 'renderer crashes',
    share: 0.15,
    fewestSteps: 1,
    leads: [rendererCrash, ...WINDOW],
    measured: 'end',
  },
];

/** Every item in turn: first in this order, and then shuffled again and again. */
function* deal<T>(items: T[], dice: Dice): Generator<T, never> {
  for (let deck = items; ; deck = dice.shuffle(items)) yield* deck;
}

async function play(stage: Stage, acts: Set<Act>, dice: Dice, step: string): Promise<void> {
  const results = await Promise.allSettled([...acts].map((act) => act(stage, dice.fork())));
  const errors = results.flatMap((result) => (result.status === 'rejected' ? [result.reason] : []));
  stage.ledger.did('steps');
  if (errors.length === 0) return;
  const names = [...acts].map(({ name }) => name).join(', ');
  const seen = errors.map((error) => error.stack).join('\n\n');
  throw new Error(`At ${step} (${names}):\n\n${seen}\n\nThe app last printed:\n${stage.app.stderr}`);
}

export async function soak({
  electron,
  seed,
  minutes,
  acts: names = ACT_NAMES,
  ledger,
  say,
  stop,
}: Options): Promise<void> {
  const app = new App(electron, await startPuppet());
  const stage = new Stage(app, ledger);
  const pace = new Pace();
  const figures: Record<string, Usage> = {};
  const isChosen = (act: Act) => names.includes(act.name) && (minutes > 0 || !SLOW.includes(act));
  let deadline = performance.now();
  try {
    await stage.set();
    if (isChosen(machine)) await (stage.far = new Far(stage)).set();
    // A choice of only restarts has the whole time.
    const phases = PHASES.filter(({ leads }) => [...leads, ...BACKGROUND].some(isChosen));
    const shares = phases.reduce((sum, { share }) => sum + share, 0);
    for (const { name, share, fewestSteps, leads, measured } of phases) {
      // Its own dice, so that a phase repeats its choices however many steps the one before had time for.
      const dice = new Dice(`${seed} ${name}`);
      const [chosen, beside] = [leads.filter(isChosen), BACKGROUND.filter(isChosen)];
      const [lead, background] = [deal(chosen, dice.fork()), deal(dice.shuffle(beside), dice.fork())];
      deadline += (share / shares) * minutes * 60_000;
      // The listener for ssh's questions opens with the first connection that may ask one, and then stays.
      if (measured === 'warm') await stage.far?.addAgain();
      let steps = 0;
      while (steps < fewestSteps || performance.now() < deadline) {
        stop?.throwIfAborted();
        const acts = new Set(chosen.length > 0 ? [lead.next().value] : []);
        const restarts = RESTARTS.some((act) => acts.has(act));
        const size = acts.size + (restarts ? 0 : Math.min(BESIDE_LEAD, beside.length));
        while (acts.size < size) acts.add(background.next().value);
        await play(stage, acts, dice, `step ${++steps} of "${name}", seed ${seed}`);
        if (restarts) await stage.far?.agrees();
        if (minutes > 0) await pace.rest();
      }
      if (steps === 0) continue;
      say(`${name}: ${steps} steps`);
      if (measured)
        figures[measured] = await (figures.warm ? returnsTo(stage, figures.warm) : baseline(stage));
    }
    await app.end('SIGTERM');
    await ledger.becomes(7, 'quitting leaves no process', async () => [app.processes, []]);
    ledger.same(
      8,
      'no file of the data folder has a secret',
      filesHolding(app.dataFolder, SECRET_PREFIX),
      [],
    );
    if (minutes > 0) say(`It used ${pace.cores.toFixed(2)} of a core.`);
  } finally {
    if (figures.warm) say(`\n${usageTable(figures)}`);
    await app.dispose();
    stage.far?.dispose();
  }
}
