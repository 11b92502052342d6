// Limits on conversations, approvals, jobs and child conversations.
import { setImmediate } from 'node:timers/promises';
import { expect } from 'vitest';
import { clip } from '@main/agents/cards/entry';
import { Transcript } from '@main/agents/transcript/transcript';
import { HITS_FROM_ONE } from '@shared/api/search';
import { LongCalls } from '../../src/cli/mcp/long-calls';
import { write } from '../support/repository/repository';
import { scratchFolder } from '../support/system/scratch';
import { startTandem } from '../support/tandem';
import { print } from './instance';
import { answered, filling, outcomeOf, type Probes } from './probe';

/** Its provider starts and never answers, so a turn or a child stays at work. */
async function silent() {
  const tandem = await startTandem({ settings: { 'agents.acp': { silent: ['sleep', '600'] } } });
  const open = async () =>
    tandem.services.panes.get(await tandem.openPane({ view: 'agent', provider: 'silent' }));
  const pane = await open();
  const agent = tandem.agent(pane.id);
  return {
    ...tandem.services,
    owner: tandem.owner,
    open,
    pane,
    agent,
    child: (parent = pane) => tandem.services.children.start(parent, { label: 'Scout', prompt: 'Look' }),
    finish: async (cmd: string): Promise<string> => {
      const { shell_id } = await agent.post('shell/create', { cmd });
      await agent.post('shell/wait', { shell_id, until: 'exit' });
      return shell_id;
    },
  };
}

/** Puts the hits in conversations, at most `each` to one, and says whether a search gives them all. */
const hitsIn = (each: number) => async () => {
  const { owner, conversations, open } = await silent();
  let transcript: Transcript;
  const add = async (index: number) => {
    if (index % each === 0) ({ transcript } = conversations.of(await open()));
    transcript.add({ kind: 'assistant', text: `A needle ${index}` });
    return true;
  };
  const fill = filling(add);
  return async (amount: number) => {
    await fill(amount);
    const { hits, more } = await owner.post('search', { query: 'needle' });
    expect(more).toBe(hits.length < amount);
    return !more;
  };
};

export const AGENTS: Probes = {
  'Hits from one terminal, drawer or conversation': hitsIn(Infinity),
  'Hits in one search': hitsIn(HITS_FROM_ONE),
  async 'Paths offered for them'() {
    const { owner, pane } = await silent();
    return async (amount) => {
      const folder = scratchFolder();
      for (let index = 0; index < amount; index++) write(folder, `notes-${index}`);
      const { block_id } = await owner.post('panes', {
        view: 'agent',
        provider: pane.record.provider!,
        cwd: folder,
      });
      return (await owner.get(`panes/${block_id}/files?query=notes`)).paths.length === amount;
    };
  },
  async 'Queued messages in a conversation'() {
    const { owner, pane } = await silent();
    const send = async () =>
      answered(await owner.send('POST', `panes/${pane.id}/messages`, { text: 'Hello' }));
    await send();
    return filling(send);
  },
  async 'Entries in a transcript'() {
    const { store, open } = await silent();
    return async (amount) => {
      const { id: pane } = await open();
      // Entries go by their numbers, so those between the first and the last two need not exist.
      const earlier = [1, amount - 1].map((id) => ({
        entry: { id, kind: 'notice' as const, text: '', ms: 0 },
        messageId: undefined,
      }));
      store.conversations.saveEntries({ pane, subagent: 0 }, earlier, 0);
      const transcript = new Transcript(pane, store.conversations);
      transcript.add({ kind: 'notice', text: '' });
      transcript.flush();
      return transcript.page({ limit: 10 }).entries[0]!.id === 1;
    };
  },
  "Characters of a tool call's input or output": () => (amount) => !clip('x'.repeat(amount)).includes('…'),
  async 'Approvals waiting in a pane'() {
    const { approvals, pane } = await silent();
    return filling(
      async () =>
        (await Promise.race([approvals.ask(pane, { kind: 'tool', summary: 'May it?' }), setImmediate()]))
          ?.allow ?? true,
    );
  },
  async 'Panes that one teammate has open'() {
    const { owner, agent, workspaces } = await silent();
    await owner.patch(`workspaces/${workspaces.active.id}`, { teamwork: true });
    return filling(async () => answered(await agent.send('POST', 'panes', { view: 'agent' })));
  },
  'Tool calls that one agent has running'() {
    const calls = new LongCalls(new AbortController().signal);
    return filling(() => outcomeOf(() => calls.start(() => new Promise(() => undefined)), /still running/));
  },

  async 'Running jobs in a pane'() {
    const { agent } = await silent();
    return filling(async () => answered(await agent.send('POST', 'shell/create', { cmd: 'exec sleep 600' })));
  },
  async 'Ended jobs listed in a pane'() {
    const { finish, jobs, pane } = await silent();
    const first = await finish(':');
    return async (amount) => {
      await Promise.all(Array.from({ length: amount - jobs.of(pane).length }, () => finish(':')));
      return jobs.of(pane).some(({ key }) => key === first);
    };
  },
  async "Bytes in one answer of a job's output"() {
    const { finish, owner, pane } = await silent();
    return async (amount) =>
      (await owner.get(`/api/sessions/${pane.id}/background/${await finish(print(amount))}/output`)).from ===
      0;
  },
  async 'Input that a job has not read'() {
    const { agent } = await silent();
    return async (amount) => {
      const { shell_id } = await agent.post('shell/create', { cmd: 'exec sleep 600', capture_stdin: true });
      const write = async (bytes: number) =>
        (await agent.post('shell/input', { shell_id, text: '\n'.repeat(bytes) })).written;
      return (await write(amount - 1)) && write(1);
    };
  },

  async 'Child conversations in a pane'() {
    const { child } = await silent();
    return filling(() => outcomeOf(child));
  },
  async 'Child conversations in all'() {
    const { child, open } = await silent();
    return filling(() => outcomeOf(async () => child(await open())));
  },
  async 'Child conversations that a pane starts in an hour'() {
    const { child } = await silent();
    return filling(() => outcomeOf(async () => (await child()).stop()));
  },
  async 'Messages waiting for a child'() {
    const { child, owner, pane } = await silent();
    const { subagent } = await child();
    return filling(async () =>
      answered(
        await owner.send('POST', `/api/sessions/${pane.id}/subagents/${subagent.id}/input`, {
          text: 'Hello',
        }),
      ),
    );
  },
};
