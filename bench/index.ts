// Runs the benchmarks named on the command line, or all of them. Each prints ratios measured within its own run.
import { cpus } from 'node:os';
import { withDisplay } from '../e2e/support/display.ts';
import { POLL_MS } from '../test/support/wait.ts';
import { attach } from './attach.ts';
import { attachments } from './attachments.ts';
import { drawn } from './drawn.ts';
import { echo } from './echo.ts';
import { flood } from './flood.ts';
import { hidden } from './hidden.ts';
import { interrupt } from './interrupt.ts';
import { key } from './key.ts';
import { machines } from './machines.ts';
import { past } from './past.ts';
import { phone } from './phone.ts';
import { restore } from './restore.ts';
import { review } from './review.ts';
import { run } from './run.ts';
import { scrollback } from './scrollback.ts';
import { search } from './search.ts';
import { shells } from './shells.ts';
import { sockets } from './sockets.ts';
import { stalls } from './stalls.ts';
import { start } from './start.ts';
import { titles } from './titles.ts';
import { transcript } from './transcript.ts';
import { viewers } from './viewers.ts';
import { volume } from './volume.ts';
import { worktrees } from './worktrees.ts';

const BENCHMARKS: Record<string, () => Promise<boolean>> = {
  flood,
  drawn,
  echo,
  interrupt,
  key,
  hidden,
  stalls,
  start,
  restore,
  scrollback,
  shells,
  titles,
  volume,
  attach,
  attachments,
  machines,
  past,
  phone,
  review,
  run,
  search,
  sockets,
  transcript,
  viewers,
  worktrees,
};

// Several benchmarks time a wait.
POLL_MS.most = POLL_MS.least;

const wanted = process.argv.slice(2);
const unknown = wanted.find((name) => !(name in BENCHMARKS));
if (unknown)
  throw new Error(`There is no benchmark "${unknown}". Choose from: ${Object.keys(BENCHMARKS).join(', ')}.`);

console.log(`${cpus().length} × ${cpus()[0]?.model}, Electron ${process.versions.electron}`);
await withDisplay(async () => {
  for (const [name, benchmark] of Object.entries(BENCHMARKS)) {
    if (wanted.length > 0 && !wanted.includes(name)) continue;
    console.log(`\n== ${name}`);
    const met = await benchmark();
    console.log(met ? 'Target met.' : 'Target MISSED.');
    if (!met) process.exitCode = 1;
  }
});
