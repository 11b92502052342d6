// What a checkout's work is measured from: its merge base with a worktree's own base, or else with the default branch.
import type { GitChanges } from '@shared/api/panels';
import type { Git } from './git';

/** Tried in turn when no remote says which branch is its default. */
const USUAL_DEFAULTS = ['main', 'master', 'trunk'];

type Base = Pick<GitChanges, 'branch' | 'head' | 'base' | 'against'>;

/** The default branch's refs that exist, the local one first. */
async function defaultRefs(git: Git, top: string): Promise<string[]> {
  const list = async (...patterns: string[]): Promise<string[][]> =>
    (await git.run(top, ['for-each-ref', '--format=%(refname) %(symref)', ...patterns]))
      .split('\n')
      .map((line) => line.split(' '));
  const heads = await list('refs/remotes/*/HEAD');
  const named = (heads.find(([ref]) => ref === 'refs/remotes/origin/HEAD') ?? heads[0])?.[1];
  const candidates = [
    ...(named ? [[named.replace(/^refs\/remotes\/[^/]+/, 'refs/heads'), named]] : []),
    ...USUAL_DEFAULTS.map((name) => [`refs/heads/${name}`, `refs/remotes/origin/${name}`]),
  ];
  const existing = new Set((await list(...candidates.flat())).map(([ref]) => ref));
  return candidates.map((refs) => refs.filter((ref) => existing.has(ref))).find((refs) => refs[0]) ?? [];
}

/** What a worktree was made from, and where that was then. */
export type OwnBase = { base: string | null; baseCommit: string | null } | undefined;

export async function baseOf(git: Git, top: string, own?: OwnBase): Promise<Base> {
  const answer = async (...args: string[]): Promise<string | null> => {
    const { ok, output } = await git.attempt(top, args);
    return ok ? output : null;
  };
  const [ref, head, defaults] = await Promise.all([
    answer('symbolic-ref', '--quiet', 'HEAD'),
    answer('rev-parse', '--quiet', '--verify', 'HEAD'),
    defaultRefs(git, top),
  ]);
  const branch = ref?.replace(/^refs\/heads\//, '') ?? null;
  if (head === null)
    return {
      branch,
      head,
      base: await git.run(top, ['hash-object', '-t', 'tree', '--stdin'], ''),
      against: null,
    };
  if (own?.base && own.baseCommit) {
    // The base may have moved, been rewritten or gone, and the worktree may have merged the remote's copy of it.
    const names = own.base === branch ? [] : [own.base, `${own.base}@{upstream}`];
    const tips = await Promise.all(
      names.map((name) => answer('rev-parse', '--quiet', '--verify', `${name}^{commit}`)),
    );
    const base = await answer('merge-base', head, own.baseCommit, ...tips.filter((tip) => tip !== null));
    if (base) return { branch, head, base, against: own.base };
  }
  // On the default branch itself, that leaves the remote's copy. Given both, git finds the later base.
  const others = defaults.filter((other) => other !== ref);
  const base = others.length > 0 ? await answer('merge-base', head, ...others) : null;
  const against = base && others[0]?.replace(/^refs\/(heads|remotes)\//, '');
  return { branch, head, base: base ?? head, against: against ?? null };
}
