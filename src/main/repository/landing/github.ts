// Pull requests, through the person's own `gh` and its login.
import { z } from 'zod';
import type { PullRequest } from '@shared/api/worktrees';
import { RequestError } from '@shared/errors';
import { parseJson } from '@shared/json';
import { findProgram } from '@system/programs';
import { type Ran, runProgram } from '@system/run';
import type { System } from '@system/system';

const TIMEOUT_MS = 60_000;
const OUTPUT_BYTES = 8 * 1024 * 1024;
/** The exit code of `gh` when it has no login. */
const NO_LOGIN = 4;
const UNATTENDED = {
  GH_PROMPT_DISABLED: '1',
  GH_NO_UPDATE_NOTIFIER: '1',
  NO_COLOR: '1',
  CLICOLOR_FORCE: '0',
  GH_FORCE_TTY: '',
  GH_PAGER: '',
};
const ADDRESS = /https?:\/\/([^/\s]+)\/([^/\s]+)\/([^/\s]+)\/pull\/(\d+)/;
const ROLLUPS: Record<string, PullRequest['checks']> = {
  SUCCESS: 'passed',
  FAILURE: 'failed',
  ERROR: 'failed',
  PENDING: 'running',
  EXPECTED: 'running',
};
const FIELDS =
  'state isDraft headRefOid baseRefName mergeCommit { oid } commits(last: 1) { nodes { commit { statusCheckRollup { state } } } }';

const Found = z.object({
  state: z.enum(['OPEN', 'CLOSED', 'MERGED']),
  isDraft: z.boolean(),
  headRefOid: z.string().regex(/^[\da-f]+$/),
  baseRefName: z.string(),
  mergeCommit: z.object({ oid: z.string() }).nullable(),
  commits: z.object({
    nodes: z.array(
      z.object({ commit: z.object({ statusCheckRollup: z.object({ state: z.string() }).nullable() }) }),
    ),
  }),
});
const Answer = z.object({
  data: z.record(z.string(), z.object({ pullRequest: Found.nullable() }).nullable()),
});

export interface Followed extends Pick<PullRequest, 'state' | 'checks'> {
  into: string;
  tip: string;
  commit: string | undefined;
}

export const hostOf = (url: string): string => ADDRESS.exec(url)?.[1] ?? '';

function failureOf({ code, errors, stopped }: Ran): RequestError {
  const said = errors.trim().split('\n').filter(Boolean).slice(0, 2).join(' ');
  if (code === NO_LOGIN || /HTTP 401/.test(said))
    return new RequestError(409, 'gh is not signed in. Run `gh auth login`.');
  if (stopped || /error connecting|dial (tcp|unix)|no such host/.test(said))
    return new RequestError(409, 'GitHub cannot be reached.');
  return new RequestError(409, `gh failed: ${said}`);
}

export class Github {
  constructor(
    private readonly system: System,
    private readonly env: Record<string, string>,
  ) {}

  /** It throws unless `gh` is installed, has a login, and can reach the repository. */
  async requireRepository(cwd: string): Promise<void> {
    const ran = await this.#run(cwd, ['repo', 'view', '--json=name']);
    if (ran.code !== 0) throw failureOf(ran);
  }

  /** Gives the new pull request, or the one that the branch has already. */
  async open(
    cwd: string,
    request: { base: string; title: string; body: string; draft: boolean },
  ): Promise<PullRequest> {
    const { base, title, body, draft } = request;
    const fields = [`--base=${base}`, `--title=${title}`, '--body-file=-', ...(draft ? ['--draft'] : [])];
    const ran = await this.#run(cwd, ['pr', 'create', ...fields], body);
    const [url, , , , number] =
      ADDRESS.exec(ran.code === 0 ? ran.output : (/already exists[^]*/.exec(ran.errors)?.[0] ?? '')) ?? [];
    if (!url) throw failureOf(ran);
    return { number: Number(number), url, state: draft ? 'draft' : 'open', checks: 'none' };
  }

  /** Asks about any number of one host's pull requests in one request. One that the host does not know gives nothing. */
  async follow(urls: readonly string[]): Promise<(Followed | undefined)[]> {
    const variables: Record<string, string | number> = {};
    const parts = urls.map((url, index) => {
      const [, , owner = '', name = '', number] = ADDRESS.exec(url) ?? [];
      Object.assign(variables, {
        [`owner${index}`]: owner,
        [`name${index}`]: name,
        [`number${index}`]: Number(number),
      });
      return `at${index}: repository(owner: $owner${index}, name: $name${index}) { pullRequest(number: $number${index}) { ...Followed } }`;
    });
    const declared = Object.entries(variables).map(
      ([name, value]) => `$${name}: ${typeof value === 'number' ? 'Int' : 'String'}!`,
    );
    const query = `query Follow(${declared.join(', ')}) { ${parts.join(' ')} } fragment Followed on PullRequest { ${FIELDS} }`;
    const asking = ['api', 'graphql', `--hostname=${hostOf(urls[0] ?? '')}`, '--input=-'];
    const ran = await this.#run(this.system.home, asking, JSON.stringify({ query, variables }));
    // It fails if even one is unknown, and still prints the rest.
    const data = Answer.safeParse(parseJson(ran.output)).data?.data;
    if (!data) throw failureOf(ran);
    return urls.map((_url, index) => {
      const found = data[`at${index}`]?.pullRequest;
      if (!found) return undefined;
      return {
        state:
          found.state === 'OPEN'
            ? found.isDraft
              ? 'draft'
              : 'open'
            : found.state === 'MERGED'
              ? 'merged'
              : 'closed',
        checks: ROLLUPS[found.commits.nodes[0]?.commit.statusCheckRollup?.state ?? ''] ?? 'none',
        into: found.baseRefName,
        tip: found.headRefOid,
        commit: found.mergeCommit?.oid,
      };
    });
  }

  #run(cwd: string, args: string[], input?: string): Promise<Ran> {
    const file = findProgram(this.system, 'gh', this.env);
    if (!file)
      throw new RequestError(409, "Pull requests need GitHub's command, gh, which is not on your PATH.");
    return runProgram(
      { file, args, cwd, env: { ...this.env, ...UNATTENDED }, detached: true },
      { input, timeoutMs: TIMEOUT_MS, outputBytes: OUTPUT_BYTES },
    );
  }
}
