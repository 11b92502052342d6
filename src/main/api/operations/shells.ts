// A person's operations on any shell that they can see.
import type { Output } from '@shared/api';
import type { shellOperations } from '@shared/api/shells';
import { RequestError } from '@shared/errors';
import type { ShellId } from '@shared/ids';
import { VIEWER_SNAPSHOT_BYTES } from '@shared/limits';
import type { Caller } from '../../access/credentials';
import { ComposedInput } from '../../terminal/sharing/composed-input';
import type { Sharing } from '../../terminal/sharing/sharing';
import { hasUnfinishedLine } from '../../terminal/sharing/unfinished-line';
import { clearView } from '../../workspace/history/wipe';
import type { Uses } from '../services';
import type { FeedOffer, Handlers } from './handler';

type Names =
  | keyof typeof shellOperations
  | 'viewer.feed'
  | 'viewer.input'
  | 'shells.secret'
  | 'shells.endSudo';

export function shellHandlers({
  access,
  claims,
  privateShells,
  resumptions,
  system,
}: Uses<'access' | 'claims' | 'privateShells' | 'resumptions' | 'system'>): Handlers<Names> {
  const composed = new ComposedInput();

  function type(caller: Caller, id: ShellId, text: string): Output<'shells.keys'> {
    const reason = access.shell(caller, id).shell.type(text, access.typist(caller));
    return { written: !reason, reason };
  }

  /** What is sent to an agent's pane must reach the agent, and not the shell that stands in for it. */
  async function resumeFor(caller: Caller, id: ShellId, what: 'keys' | 'message'): Promise<void> {
    const { pane, shell } = access.shell(caller, id);
    if (shell === pane.shell)
      await (what === 'keys' ? resumptions.ready(pane) : resumptions.readyForMessage(pane));
  }

  function setTakenOver(caller: Caller, id: ShellId, takenOver: boolean): void {
    const { pane, shell } = access.shell(caller, id);
    claims.setTakenOver(pane, shell, takenOver);
  }

  function feed(caller: Caller, id: ShellId, options: FeedOffer['options']): FeedOffer {
    const { pane, shell } = access.shell(caller, id);
    return { shell, options, pane: pane.id };
  }

  function sharingOf(caller: Caller, id: ShellId): Sharing {
    const { pane, shell } = access.shell(caller, id);
    if (shell !== pane.sharedShell) throw new RequestError(409, 'That is not a shared shell.');
    return claims.sharingOf(pane, shell);
  }

  return {
    async 'shells.secret'({ id, text, prompt, ...once }, { caller }) {
      const { pane, shell } = access.shell(caller, id);
      await composed.once(shell, once, async () => {
        await claims.sharingOf(pane, shell).sendSecret(text, prompt, access.typist(caller));
        return { written: true };
      });
    },
    async 'shells.draft'({ id }, { caller }) {
      const { pane, shell } = access.shell(caller, id);
      const asksForSecret = shell === pane.sharedShell && Boolean(claims.findSharing(shell)?.state.secret);
      return { draft: await hasUnfinishedLine(shell, asksForSecret) };
    },
    'shells.endSudo': ({ id, enabled }, { caller }) => sharingOf(caller, id).setEndingSudo(enabled),
    async 'shells.keys'({ id, text }, { caller }) {
      await resumeFor(caller, id, 'keys');
      return type(caller, id, text);
    },
    async 'viewer.input'(input, { caller }) {
      const before = access.shell(caller, input.block_id).shell;
      await resumeFor(caller, input.block_id, 'message');
      const { shell } = access.shell(caller, input.block_id);
      // Input that has itself resumed the agent is for the new process.
      const generation =
        input.generation === before.state.generation ? shell.state.generation : input.generation;
      return composed.send(
        shell,
        { ...input, generation },
        (text) => type(caller, input.block_id, text).reason,
      );
    },
    'shells.takeOver': ({ id }, { caller }) => setTakenOver(caller, id, true),
    'shells.handBack': ({ id }, { caller }) => setTakenOver(caller, id, false),
    'shells.screen'({ id, scrollback }, { caller }) {
      const { pane, shell } = access.shell(caller, id, 'teammate');
      return access.reading(caller, pane, () => shell.output.screen.text(scrollback));
    },
    'shells.clear'({ id }, { caller }) {
      clearView(system, privateShells.find(id) ?? access.shell(caller, id).shell);
    },
    async 'shells.picture'({ id, picture: wanted }, { caller }) {
      const picture = (privateShells.find(id) ?? access.shell(caller, id).shell).output.pictures.find(wanted);
      if (!picture) throw new RequestError(404, 'That picture is no longer kept.');
      const { data, ...facts } = picture;
      return { ...facts, data64: (await data).toString('base64') };
    },
    'shells.feed': ({ id, raw }, { caller }) => feed(caller, id, { raw }),
    'viewer.feed': ({ block_id, raw }, { caller }) =>
      feed(caller, block_id, { raw, maxSnapshotBytes: VIEWER_SNAPSHOT_BYTES, broadcast: true }),
  };
}
