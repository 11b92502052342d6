// Which commits the remote has already. Tracking refs alone would mislead once a remote is pointed somewhere new.
import { runProgram } from '@system/run';
import { gitLines } from './git';

/** The push has just reached the remote, so a longer silence means that it wants something from the person. */
const ASK_REMOTE_MS = 10_000;

/** The remote's refs and their ids, or nothing if it will not say without a password. */
async function askRemote(url: string): Promise<Map<string, string> | undefined> {
  const env = {
    ...process.env,
    GIT_TERMINAL_PROMPT: '0',
    GIT_ASKPASS: '',
    GCM_INTERACTIVE: 'never',
    SSH_ASKPASS_REQUIRE: 'never',
  };
  // Detached, because ssh cannot prompt without a terminal.
  const { code, output } = await runProgram(
    { file: 'git', args: ['ls-remote', '--heads', '--tags', '--', url], env, detached: true },
    { timeoutMs: ASK_REMOTE_MS, ignoreErrors: true },
  );
  if (code !== 0) return undefined;
  const rows = output.matchAll(/^(\w+)\t(.+)$/gm);
  return new Map([...rows].map(([, id = '', ref = '']) => [ref, id]));
}

async function presentHere(ids: string[]): Promise<Set<string>> {
  const lines = await gitLines(
    ['cat-file', '--batch-check=%(objectname)'],
    ids.map((id) => `${id}\n`).join(''),
  );
  return new Set(lines.filter((line) => !line.includes(' ')));
}

/** Objects of this repository that the remote has, with all their history. `replaced` are the ids that git gave. */
export async function publishedTips(remote: string, url: string, replaced: string[]): Promise<string[]> {
  const advertised = await askRemote(url);
  const tips = await presentHere([...replaced, ...(advertised?.values() ?? [])]);
  const fetchesFromThere = (await gitLines(['ls-remote', '--get-url', '--', remote]))[0] === url;
  if (!advertised && !fetchesFromThere) return [...tips];

  const prefix = `refs/remotes/${remote}/`;
  const tracked: string[] = [];
  for (const line of await gitLines(['for-each-ref', '--format=%(objectname) %(refname)', prefix])) {
    const [id = '', ref = ''] = line.split(' ');
    const there = advertised?.get(`refs/heads/${ref.slice(prefix.length)}`);
    // A branch that has moved on since the last fetch is taken to have kept what it had.
    if (!advertised || (there && !tips.has(there))) tracked.push(id);
  }
  return [...tips, ...tracked];
}
