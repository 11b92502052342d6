// What each field of a request may hold. A field that is run, typed, opened or contacted gets only values that are
// written out here: commands that do nothing, paths in the scratch folder, and hosts that only a stand-in is asked for.
import { join } from 'node:path';
import * as fc from 'fast-check';
import { type OperationName, routeOf } from '@shared/api';
import { UpMessage } from '@shared/channel';
import { fromSchema, type Generators } from './from-schema';
import { type Ids, PAGE, type Scene } from './scene';
import { misfit, mostly, prose } from './values';

const oneOf = fc.constantFrom;
/** However these are joined or cut short, a shell gets `true` or a comment. */
const typed = oneOf('', 'true\r', '# 漢👍🏽\r', '#\ud800\r', '#\0\r', '\x03', '#'.repeat(5000));
/** Above the largest that any system gives out. */
const NO_PROCESS = 2 ** 31 - 1;

const harmlessSettings = fc.dictionary(
  oneOf(
    'font.size',
    'font.family',
    'theme.mode',
    'terminal.scrollback',
    'history.enabled',
    'keys.pane.close',
    'unknown',
    '__proto__',
  ),
  fc.oneof(prose, misfit, oneOf<unknown>(0, 14, 'dark', false)),
  { maxKeys: 2 },
);

export function generatorsFor(name: OperationName, scene: Scene, ids: Ids): Generators {
  const { project, terminal, conversation, attachment } = scene;
  const file = join(project, 'src/app.js');
  const oddPath = oneOf(
    '',
    '~',
    '~/missing',
    file,
    project,
    join(file, 'below'),
    join(project, '\0'),
    join(project, '\ud800'),
    join(project, 'x'.repeat(300)),
  );
  const folder = mostly([project], oddPath);
  const pane = mostly([conversation, conversation, terminal]);
  const shell = mostly([ids.shell, ids.shell, terminal]);
  const job = mostly([ids.job]);
  const workspace = mostly(ids.workspaces);
  const device = mostly(ids.devices);
  const stored = mostly([attachment], oneOf('0'.repeat(64), 'short'));
  const idsOf: Generators = {
    panes: name.startsWith('conversation.') ? mostly([conversation], pane) : pane,
    shells: shell,
    workspaces: workspace,
    devices: device,
    tabs: mostly(ids.tabs),
    approvals: mostly(ids.approvals),
    'tool-instances': mostly(ids.toolInstances),
    attachments: stored,
    worktrees: mostly(ids.worktrees),
  };
  const version = mostly(
    [`100644 ${scene.blob}`],
    oneOf(`160000 ${'0'.repeat(40)}`, `100644 ${scene.commit}`),
  );
  const body = fc.dictionary(oneOf('text', 'chat', '__proto__'), fc.oneof(prose, misfit), { maxKeys: 2 });
  const upMessage = fromSchema(UpMessage, {
    shell,
    pane,
    ...Object.fromEntries(['page', 'machine', 'workspace', 'tabs', 'panes'].map((field) => [field, prose])),
    view: oneOf(1, 2, -1),
    data: typed,
    ...Object.fromEntries(
      ['foreground', 'background', 'cursor', 'ansi'].map((field) => [field, oneOf('#102030')]),
    ),
  });

  const general: Generators = {
    ...Object.fromEntries(
      'title name message model method resume query pattern answer draft mode message_id in_place_of input_id device_name error after'
        .split(' ')
        .map((field) => [field, prose]),
    ),
    id: idsOf[routeOf(name).path.split('/')[3]!] ?? prose,
    ...Object.fromEntries(
      ['pane', 'block_id', 'block_ids', 'agent_block_id', 'target'].map((field) => [field, pane]),
    ),
    shell_id: name.startsWith('jobs.') ? job : shell,
    private_shell_ids: shell,
    workspace_id: workspace,
    device_id: device,
    agent: mostly([ids.subagent]),
    code: mostly([ids.code]),
    key: job,
    page: mostly([PAGE]),
    stream: mostly([ids.stream]),
    raw: mostly(['0', '1']),
    base: mostly([scene.commit], oneOf('0'.repeat(40), 'main')),
    expect: oneOf('0'.repeat(64), 'short'),

    text: typed,
    prompt: typed,
    keys: mostly(['enter', 'ctrl+c', 'end'], oneOf('', 'hyper+x', 'constructor')),
    command: mostly(['true', ': 漢'], oneOf('', ' ', '#\0', '#\ud800', 'true\ntrue')),
    cmd: mostly(['true'], oneOf('', '#\0', '#\ud800')),
    env: fc.dictionary(oneOf('FUZZ', '', 'A=B', 'A\0', '__proto__'), prose, { maxKeys: 1 }),
    provider: mostly(['replayer', 'claude', 'codex', 'gemini'], oneOf('', 'unknown', 'constructor')),
    connection: mostly(
      ['local'],
      oneOf(
        '',
        'box.invalid',
        'docker://box',
        'podman://box',
        'k8s://space/pod',
        'wsl://box',
        'two words',
        'box.invalid:0',
      ),
    ),
    args: oneOf('--verbose', '', 'a\0'),
    keep: oneOf(NO_PROCESS),
    timeout_ms: oneOf(0, 1, 15),
    quiet_ms: oneOf(0, 1, 86_400_000),

    cwd: folder,
    folder,
    directory: folder,
    top: folder,
    path: mostly([file, project], oddPath),
    paths: mostly([file], oddPath),
    former: oneOf('src/app.js', 'missing', '\0'),
    ignored: oneOf('.env', ''),
    branch: oneOf('', 'main', 'topic', 'two words', '漢', 'x'.repeat(300), 'a\0', '\ud800'),
    checkout: oneOf('', 'main', 'topic', 'a\0', '--force'),
    worktree_id: mostly(ids.worktrees),
    ids: mostly(ids.worktrees),
    layout_of: workspace,
    machine: prose,
    place: prose,
    home: oneOf('', '~/data', '\0'),
    task: prose,
    tip: prose,
    picture: prose,
    file: mostly(['src/app.js', file], oddPath),
    files: mostly(['src/app.js'], oddPath),
    names: prose,
    comment: mostly([ids.comment]),
    version,
    tree: mostly([scene.commit], oneOf('0'.repeat(40), 'main')),
    wav: mostly([btoa('RIFF....WAVE')]),
    set: harmlessSettings,
    reset: oneOf('font.size', 'keys.pane.close', 'unknown', '__proto__', ''),
    body,
    input: body,
  };

  const extension = mostly(['notes']);
  const particular: Partial<Record<OperationName, Generators>> = {
    'panes.create': { command: oneOf('true'), from: pane },
    'shells.secret': { text: oneOf('', '#secret', '#\0'), prompt: fc.nat(3) },
    'tabs.update': { path: mostly(['', '0', '1', '01']) },
    'conversation.transcript': { after: fc.nat(5) },
    'subagents.steps': { after: fc.nat(5) },
    'git.diff': { name: oneOf('src/app.js', 'src', 'missing', '*', '\0', 'x'.repeat(300)) },
    'extensions.install': { folder: mostly([scene.extension], oddPath) },
    'extensions.switch': { name: extension },
    'extensions.remove': { name: extension },
    'extensions.client': { name: extension },
    'extensions.fail': { name: extension },
    'extensions.request': {
      name: extension,
      method: mostly(['POST']),
      path: mostly(['/echo', '/echo?a=%', '/%E0%A4%A']),
    },
    'projects.write': { text: oneOf('', '{}', '{', '#\0') },
    'worktrees.service': { name: prose },
    'worktrees.serviceOutput': { name: prose },
    'worktrees.pullRequest': { body: prose },
    'checks.output': { name: prose },
    'review.file': { name: prose, before: version, after: version },
    'review.viewed': { name: prose, after: version },
    'comments.add': { line: oneOf(1, 1, 0, 9), end_line: oneOf(1, 1, 0, 9) },
    'tools.call': { name: mostly(['echo']) },
    'viewer.input': { block_id: shell, key: oneOf('enter', 'ctrl+c', '', 'constructor') },
    'viewer.feed': { block_id: shell },
    'channel.post': { from: oneOf(0, 0, 0, 9), text: upMessage.map((message) => JSON.stringify(message)) },
  };
  return { ...general, 'attachments.id': stored, 'draft_attachments.id': stored, ...particular[name] };
}
