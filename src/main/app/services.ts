// Builds the services and connects them. The desktop app and `tandem serve` share all of it.
import { join } from 'node:path';
import type { RunningProcess } from '@shared/api/lifecycle';
import { Signal } from '@shared/signal';
import type { AppState } from '@shared/state';
import { Reaper } from '@system/processes/reaper';
import type { System } from '@system/system';
import { Access } from '../access/access';
import { AttachmentAccess } from '../access/attachments';
import { Consent } from '../access/consent';
import { Credentials } from '../access/credentials';
import { Devices } from '../access/devices/devices';
import { Pairing } from '../access/devices/pairing';
import { Quotas } from '../access/quotas';
import { Rights } from '../access/rights';
import { Teamwork } from '../access/teamwork';
import { Watchers } from '../access/watchers';
import { Webhook } from '../access/webhook/webhook';
import { Attachments } from '../agents/attachments/attachments';
import { Decoder } from '../agents/attachments/decoder';
import { Children } from '../agents/children/children';
import { Conversations } from '../agents/conversation/conversations';
import { Subagents } from '../agents/subagents/subagents';
import { TextAgents } from '../agents/text-interfaces/text-agents';
import { Voice } from '../agents/voice/voice';
import { LiveState } from '../api/channel/live-state';
import { Extensions } from '../api/extensions/extensions';
import { Library } from '../api/extensions/library';
import { StatusLines } from '../api/extensions/status-lines';
import { Tools } from '../api/extensions/tools';
import { ToolInstances } from '../api/tool-instances/tool-instances';
import { Connections } from '../machines/connections/connections';
import { RemoteProcesses } from '../machines/connections/remote-processes';
import { Durables } from '../machines/durable/durables';
import { Transports } from '../machines/transports';
import { Worktrees } from '../repository/worktrees/worktrees';
import { openStore, type Store } from '../storage/database/store';
import { Notices } from '../storage/notices';
import { SettingsFile } from '../storage/settings/settings-file';
import { ShellSetup } from '../terminal/setup/shell-setup';
import { ProcessTrees } from '../terminal/shells/process-trees';
import { Shells } from '../terminal/shells/shells';
import { Approvals } from '../workspace/approvals/approvals';
import { History } from '../workspace/history/history';
import { Jobs } from '../workspace/jobs/jobs';
import { Claims } from '../workspace/panes/claim';
import { PaneLifecycle } from '../workspace/panes/lifecycle';
import type { Pane } from '../workspace/panes/pane';
import { Panes } from '../workspace/panes/panes';
import { Remains } from '../workspace/panes/remains';
import { Restoring } from '../workspace/panes/restoring';
import { runningIn } from '../workspace/panes/running';
import { Statuses } from '../workspace/panes/statuses';
import { Terminals } from '../workspace/panes/terminals';
import { Tracker } from '../workspace/panes/tracker';
import { Workspaces } from '../workspace/panes/workspaces';
import { PrivateShells } from '../workspace/private-shells/private-shells';
import { buildState } from './state';

export interface ServicesOptions {
  system: System;
  /** The data folder. */
  dataFolder: string;
  /** The folder of the build. */
  build: string;
  /** The local listener's address, known by the time any shell starts. */
  url(): string;
  remoteOrigin(): string | undefined;
  /** The person is in front of the window. */
  atDesk?: () => boolean;
  /** Tells someone who has no window. */
  report(text: string, kind?: 'question'): void;
}

export interface Services {
  system: System;
  /** Something in `state()` is different, other than a title that a program has set. */
  changed: Signal;
  /** The data folder. */
  dataFolder: string;
  store: Store;
  notices: Notices;
  settings: SettingsFile;
  credentials: Credentials;
  shellSetup: ShellSetup;
  /** The local listener's address. */
  url(): string;
  connections: Connections;
  consent: Consent;
  toolInstances: ToolInstances;
  durables: Durables;
  shells: Shells;
  privateShells: PrivateShells;
  reaper: Reaper;
  workspaces: Workspaces;
  panes: Panes;
  lifecycle: PaneLifecycle;
  terminals: Terminals;
  restoring: Restoring;
  tracker: Tracker;
  statuses: Statuses;
  claims: Claims;
  worktrees: Worktrees;
  history: History;
  devices: Devices;
  pairing: Pairing;
  /** The origin by which a phone reaches Tandem. Undefined with no public URL while the remote listener is off. */
  remoteOrigin(): string | undefined;
  rights: Rights;
  access: Access;
  attachmentAccess: AttachmentAccess;
  quotas: Quotas;
  watchers: Watchers;
  approvals: Approvals;
  conversations: Conversations;
  attachments: Attachments;
  teamwork: Teamwork;
  jobs: Jobs;
  subagents: Subagents;
  extensions: Extensions;
  statusLines: StatusLines;
  tools: Tools;
  children: Children;
  voice: Voice;
  webhook: Webhook;
  state(): AppState;
  liveState: LiveState;
  /** What closing these panes would end or, with none named, what quitting would. */
  runningIn(panes?: readonly Pane[]): Promise<RunningProcess[]>;
}

function watchStorage(store: Store, notices: Notices): void {
  if (store.warning) notices.post('database', 'warning', store.warning);
  store.database.trouble.on((trouble) => {
    if (!trouble) return notices.withdraw('storage');
    const outlook = trouble.passing
      ? 'and saving resumes once that is fixed'
      : 'but nothing is saved until tandem.db and the files beside it are writable and Tandem is started again';
    notices.post(
      'storage',
      'warning',
      `Tandem cannot save to its database (${trouble.cause}). Shells keep working, ${outlook}.`,
    );
  });
}

export function createServices(options: ServicesOptions): Services {
  const { system, dataFolder } = options;
  const changed = new Signal();
  const notices = new Notices(changed, (text) => options.report(text));
  const store = openStore(join(dataFolder, 'tandem.db'));
  watchStorage(store, notices);

  const settings = new SettingsFile(join(dataFolder, 'settings.json'), {
    mac: system.os === 'macos',
    report: (text) => options.report(text),
  });
  const workspaces = new Workspaces(store, changed, system.home);
  const panes = new Panes({ system, store, workspaces, changed });
  const approvals = new Approvals(panes, changed);
  const credentials = new Credentials(
    store.instance.record.tokenSecret,
    (id) => panes.find(id)?.record.reopenings ?? 0,
  );
  const shellSetup = new ShellSetup({
    system,
    notices,
    settings: () => settings.values,
    binFolder: join(dataFolder, 'bin'),
    scriptsFolder: join(dataFolder, 'shell'),
    guardsFolder: join(dataFolder, 'guards'),
    url: () => options.url(),
    tokenOf: (pane) => credentials.tokenOf(pane),
  });
  const reaper = new Reaper(system, () => settings.values['processes.spare']);
  const connections = new Connections({ system, dataFolder, shellSetup, settings: () => settings.values });
  const remoteProcesses = new RemoteProcesses(connections, () => settings.values['processes.spare']);
  const durables = new Durables({
    system,
    dataFolder,
    store,
    shellSetup,
    connections,
    notices,
    settings: () => settings.values,
  });
  const shells = new Shells({
    system,
    store,
    shellSetup,
    sources: new Transports({ system, shellSetup, connections, durables, settings: () => settings.values }),
    processTrees: new ProcessTrees(store.markers, reaper, remoteProcesses),
    changed,
    settings: () => settings.values,
  });
  const agents = new TextAgents(system, dataFolder, shellSetup);
  const tracker = new Tracker(system, panes, changed);
  const remains = new Remains(store);
  const claims = new Claims({ system, store, shells, panes, tracker, remains, connections, changed });
  const statuses = new Statuses({ panes, claims, approvals, changed });
  const terminals = new Terminals({ system, shells, panes, tracker, statuses, remains, agents });
  const restoring = new Restoring(panes, workspaces, terminals);
  const lifecycle = new PaneLifecycle({
    system,
    store,
    shells,
    workspaces,
    panes,
    tracker,
    remains,
    terminals,
    restoring,
  });
  const privateShells = new PrivateShells({ system, shells, panes });
  const rights = new Rights(panes, workspaces);
  const devices = new Devices(store.devices, rights, changed);
  approvals.asked.on(({ id, summary }) =>
    options.report(`${summary} Answer with: tandem approvals allow|deny ${id}`, 'question'),
  );
  connections.asked.on(({ pane: id, question, withdrawn, reply }) => {
    const pane = panes.find(id);
    reply(pane && approvals.ask(pane, question, withdrawn));
  });
  const teamwork = new Teamwork({ rights, panes, tracker, workspaces, approvals, changed });
  const access = new Access(credentials, panes, devices, teamwork);
  const toolInstances = new ToolInstances({
    dataFolder,
    store: store.toolInstances,
    rights,
    access,
    devices,
    changed,
  });
  const watchers = new Watchers(access, changed);
  const attachments = new Attachments(
    join(dataFolder, 'attachments'),
    store.attachments,
    new Decoder(options.build),
  );
  const jobs = new Jobs({
    system,
    folder: join(dataFolder, 'jobs'),
    panes,
    shells,
    shellSetup,
    connections,
    remoteProcesses,
    notices,
    changed,
  });
  const consent = new Consent({ rights, store: store.consents, panes, tracker, jobs, approvals, changed });
  const subagents = new Subagents(store, panes, changed);
  const conversations = new Conversations({
    lifecycle,
    statuses,
    subagents,
    jobs,
    attachments,
    system,
    dataFolder,
    store,
    panes,
    shells,
    shellSetup,
    approvals,
    settings: () => settings.values,
  });
  const extensions = new Extensions(
    new Library(join(options.build, 'extensions'), join(dataFolder, 'extensions')),
  );
  const statusLines = new StatusLines(panes, changed);
  const children = new Children({
    system,
    dataFolder,
    shellSetup,
    attachments,
    panes,
    shells,
    approvals,
    conversations,
    subagents,
    notices,
    settings: () => settings.values,
  });
  const webhook = new Webhook({
    statuses,
    atDesk: options.atDesk,
    origin: () => options.remoteOrigin(),
    panes,
    workspaces,
    settings,
    changed,
    report: (text) => options.report(text),
  });
  settings.changed.on(() => {
    shells.applySettings();
    changed.emit();
  });

  const services: Omit<Services, 'state' | 'liveState'> = {
    system,
    dataFolder,
    changed,
    store,
    notices,
    settings,
    credentials,
    shellSetup,
    url: () => options.url(),
    connections,
    consent,
    toolInstances,
    durables,
    tracker,
    statuses,
    lifecycle,
    terminals,
    restoring,
    privateShells,
    reaper,
    shells,
    workspaces,
    panes,
    devices,
    claims,
    worktrees: new Worktrees({
      system,
      dataFolder,
      settings: () => settings.values,
      environment: () => shellSetup.commandEnvironment(),
      directoriesInUse: () => panes.all.map(({ record }) => record.cwd),
    }),
    history: new History({ store, shells, panes, settings: () => settings.values }),
    pairing: new Pairing(Date.now),
    remoteOrigin: () => options.remoteOrigin(),
    access,
    rights,
    attachmentAccess: new AttachmentAccess(rights, access, panes, store.attachments),
    quotas: new Quotas(access, () => performance.now()),
    watchers,
    approvals,
    teamwork,
    conversations,
    attachments,
    jobs,
    subagents,
    extensions,
    statusLines,
    tools: new Tools(),
    children,
    webhook,
    voice: new Voice({
      system,
      folder: join(dataFolder, 'voice'),
      settings: () => settings.values,
      environment: () => shellSetup.commandEnvironment(),
    }),
    async runningIn(named) {
      const chosen = named ?? panes.all;
      return [
        ...children.workingIn(chosen),
        ...conversations.workingIn(chosen),
        ...(await jobs.runningIn(chosen, await runningIn(chosen, { shells, tracker }, !named))),
        ...(named ? [] : await privateShells.runningOutsidePanes()),
      ];
    },
  };
  const state = (): AppState => buildState(services);
  return { ...services, state, liveState: new LiveState(state, panes, tracker, changed) };
}
