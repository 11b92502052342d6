import { REVIEWED_FILES, type reviewOperations } from '@shared/api/review';
import { RequestError } from '@shared/errors';
import type { PaneId } from '@shared/ids';
import { DEFAULT_PROVIDER, providerName } from '@shared/providers';
import type { Caller } from '../../access/credentials';
import { commitFiles } from '../../repository/git/commit';
import { contentOf } from '../../repository/review/content';
import { changesOf, DELETED } from '../../work/review/changes';
import type { Sender } from '../../work/review/recipient';
import type { Uses } from '../services';
import type { Handlers } from './handler';

export function reviewHandlers(
  services: Uses<
    'access' | 'checkouts' | 'checks' | 'comments' | 'git' | 'progress' | 'recipients' | 'statuses' | 'turns'
  >,
): Handlers<keyof typeof reviewOperations> {
  const { access, checkouts, checks, comments, git, progress, recipients, turns } = services;
  const topOf = (caller: Caller, id: PaneId): string => checkouts.topOf(access.pane(caller, id));
  const senderOf = (caller: Caller): Sender => ({ by: access.typist(caller), panes: access.panes(caller) });

  return {
    async 'review.get'({ id, scope }, { caller }) {
      const top = topOf(caller, id);
      const worktree = checkouts.worktreeAt(top);
      if (scope === 'turn') await turns.settled(top);
      const [changes, results] = await Promise.all([
        changesOf(services, top, scope),
        worktree ? checks.current(worktree) : [],
      ]);
      comments.followRenames(top, changes.files);
      if (scope === 'branch') progress.note(top, changes);
      const agent = recipients.find(access.pane(caller, id), senderOf(caller));
      return {
        ...changes,
        comments: comments.list(top),
        agent: agent
          ? { block_id: agent.id, name: providerName(agent.record.provider ?? DEFAULT_PROVIDER) }
          : null,
        checks: results,
      };
    },

    async 'review.file'({ id, name, ...versions }, { caller }) {
      const top = topOf(caller, id);
      if (
        (versions.before || versions.after) &&
        access.grantOf(caller) !== 'owner' &&
        !checkouts.wasListed(top, { name, ...versions })
      )
        throw new RequestError(404, 'That version is not in the review.');
      const snapshots = await checkouts.snapshotsOf(top);
      const [before, after] = await Promise.all(
        [versions.before, versions.after].map(async (version) =>
          version ? contentOf(snapshots, name, version) : undefined,
        ),
      );
      return { before, after };
    },

    'review.viewed'({ id, name, after = DELETED, viewed }, { caller }) {
      const top = topOf(caller, id);
      const others = checkouts.recordOf(top).viewed.filter(([other]) => other !== name);
      checkouts.update(top, {
        viewed: viewed ? [...others.slice(1 - REVIEWED_FILES), [name, after]] : others,
      });
    },

    'review.looked'({ id, tree, finished }, { caller }) {
      const top = topOf(caller, id);
      checkouts.update(top, { looked: tree });
      for (const pane of finished ? access.panes(caller) : [])
        if (pane.hasAgent && checkouts.find(pane) === top) services.statuses.noteReviewed(pane);
    },

    'review.tell': async ({ id, text }, { caller }) => ({
      block_id: (await recipients.tell(access.pane(caller, id), senderOf(caller), text)).id,
    }),

    async 'review.commit'({ id, message, files }, { caller }) {
      const { checkout } = await checkouts.snapshotsOf(topOf(caller, id));
      return { commit: await commitFiles(git, checkout, files, message) };
    },

    'comments.add': ({ id, ...comment }, { caller }) => comments.add(topOf(caller, id), comment),
    'comments.list': ({ id }, { caller }) => ({ comments: comments.list(topOf(caller, id)) }),
    'comments.send': async ({ id }, { caller }) => ({
      sent: await comments.send(access.pane(caller, id), senderOf(caller)),
    }),
    'comments.update': ({ id, comment, ...changes }, { caller }) =>
      comments.update(topOf(caller, id), comment, changes),
    'comments.delete': ({ id, comment }, { caller }) => comments.delete(topOf(caller, id), comment),
  };
}
