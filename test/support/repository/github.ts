// A stand-in for GitHub's GraphQL API, on the Unix socket to which the real `gh` is told to send all its requests.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { git, write } from './repository';

const REPOSITORY = {
  id: 'R_1',
  name: 'shop',
  owner: { login: 'team' },
  viewerPermission: 'WRITE',
  defaultBranchRef: { name: 'main' },
};

interface Pull {
  title: string;
  body: string;
  draft: boolean;
  baseRefName: string;
  headRefName: string;
  state: string;
  rollup?: string;
}

/** Makes `origin` of `repository` look like github.com/team/shop to `gh`, while pushes go to a folder in `home`. */
export async function startGithub(home: string, repository: string) {
  const remote = join(home, 'remote.git');
  git(home, 'init', '--bare', remote);
  git(repository, 'remote', 'add', 'origin', 'https://github.com/team/shop.git');
  git(repository, 'remote', 'set-url', '--push', 'origin', remote);
  git(repository, 'push', 'origin', 'main');
  const pulls: Pull[] = [];
  const queries: string[] = [];
  const urlOf = (number: number) => `https://github.com/team/shop/pull/${number}`;

  const followed = (pull: Pull | undefined) =>
    pull && {
      state: pull.state,
      isDraft: pull.draft,
      baseRefName: pull.baseRefName,
      headRefOid: git(remote, 'rev-parse', pull.headRefName),
      mergeCommit: pull.state === 'MERGED' ? { oid: 'f'.repeat(40) } : null,
      commits: { nodes: [{ commit: { statusCheckRollup: pull.rollup ? { state: pull.rollup } : null } }] },
    };
  const answer = (query: string, variables: any) => {
    if (query.includes('createPullRequest')) {
      const number = pulls.push({ draft: false, ...variables.input, state: 'OPEN' });
      return { createPullRequest: { pullRequest: { id: `P_${number}`, url: urlOf(number) } } };
    }
    if (query.includes('pullRequests(')) {
      const nodes = pulls
        .map((pull, index) => ({ ...pull, number: index + 1, url: urlOf(index + 1) }))
        .filter(({ headRefName, state }) => headRefName === variables.headRefName && state === 'OPEN');
      return { repository: { pullRequests: { nodes }, defaultBranchRef: REPOSITORY.defaultBranchRef } };
    }
    const aliases = [...query.matchAll(/(\w+): repository.*?pullRequest\(number: \$(\w+)/g)];
    const each = aliases.map(([, alias, name]) => [
      alias,
      { pullRequest: followed(pulls[variables[name!] - 1]) ?? null },
    ]);
    if (each.length > 0) return Object.fromEntries(each);
    return query.includes('repo_000')
      ? { viewer: { login: 'team' }, repo_000: REPOSITORY }
      : { repository: REPOSITORY };
  };
  const server = createServer((request, response) => {
    void json(request).then((body) => {
      const { query, variables } = body as { query: string; variables: object };
      queries.push(query);
      response.setHeader('content-type', 'application/json');
      response.end(JSON.stringify({ data: answer(query, variables) }));
    });
  });
  const socket = join(home, 'github');
  await once(server.listen(socket), 'listening');
  write(home, '.config/gh/config.yml', `http_unix_socket: ${socket}\n`);
  return {
    remote,
    pulls,
    queries,
    signIn: () => write(home, '.config/gh/hosts.yml', 'github.com:\n  user: team\n  oauth_token: a-token\n'),
    close: () => server.close().closeAllConnections(),
  };
}
