// Builds the services, each from those built before it. One that needs stopping says so as it is built.
import { join } from 'node:path';
import type { AppState } from '@shared/state';
import { Reaper } from '@system/processes/reaper';
import { Access } from '../access/access';
import { AttachmentAccess } from '../access/attachments';
import { Consent } from '../access/consent';
import { Credentials } from '../access/credentials';
import { Devices } from '../access/devices/devices';
import { Pairing } from '../access/devices/pairing';
import { Managers } from '../access/managers';
import { Quotas } from '../access/quotas';
import { Rights } from '../access/rights';
import { Teamwork } from '../access/teamwork';
import { Watchers } from '../access/watchers';
import { Webhook } from '../access/webhook/webhook';
import { Attachments } from '../agents/attachments/attachments';
import { Decoder } from '../agents/attachments/decoder';
import { Children } from '../agents/children/children';
import { Conversations } from '../agents/conversation/conversations';
import { KeptTranscripts } from '../agents/past/kept';
import { PastConversations } from '../agents/past/past';
import { Subagents } from '../agents/subagents/subagents';
import { followDurableAgents } from '../agents/text-interfaces/durable-status';
import { Resumptions } from '../agents/text-interfaces/resumptions';
import { TextAgents } from '../agents/text-interfaces/text-agents';
import { TextTurns } from '../agents/text-interfaces/turns';
import { Voice } from '../agents/voice/voice';
import { LiveState } from '../api/channel/live-state';
import { TIME_LIMITS, type TimeLimits } from '../api/extensions/activation';
import { Extensions } from '../api/extensions/extensions';
import { Library } from '../api/extensions/library';
import { StatusLines } from '../api/extensions/status-lines';
import { Tools } from '../api/extensions/tools';
import { RemoteListener } from '../api/http/remote-listener';
import { Dispatcher } from '../api/operations/dispatcher';
import { callAsOwner } from '../api/operations/extension-calls';
import type { Services as ApiServices } from '../api/services';
import { ToolInstances } from '../api/tool-instances/tool-instances';
import { Connections } from '../machines/connections/connections';
import { RemoteProcesses } from '../machines/connections/remote-processes';
import { Durables } from '../machines/durable/durables';
import { Machines } from '../machines/tandems/machines';
import { Transports } from '../machines/transports';
import { Git } from '../repository/git/git';
import { WorktreeRecords } from '../repository/worktrees/records';
import { ShellSetup } from '../terminal/setup/shell-setup';
import { ProcessTrees } from '../terminal/shells/process-trees';
import { Shells } from '../terminal/shells/shells';
import { buildWork } from '../work/build';
import { Approvals } from '../workspace/approvals/approvals';
import { History } from '../workspace/history/history';
import { PersonsCommands } from '../workspace/history/persons-commands';
import { Inbox } from '../workspace/inbox/inbox';
import { Unwatched } from '../workspace/inbox/unwatched';
import { Jobs } from '../workspace/jobs/jobs';
import { Claims } from '../workspace/panes/claim';
import { DrawerOffers } from '../workspace/panes/drawer-offers';
import { IdleQuit } from '../workspace/panes/idle-quit';
import { Leader } from '../workspace/panes/leader';
import { PaneLifecycle } from '../workspace/panes/lifecycle';
import { Panes } from '../workspace/panes/panes';
import { Ports } from '../workspace/panes/ports';
import { Remains } from '../workspace/panes/remains';
import { Restoring } from '../workspace/panes/restoring';
import { runningIn } from '../workspace/panes/running';
import { Statuses } from '../workspace/panes/statuses';
import { Terminals } from '../workspace/panes/terminals';
import { Tracker } from '../workspace/panes/tracker';
import { Workspaces } from '../workspace/panes/workspaces';
import { PrivateShells } from '../workspace/private-shells/private-shells';
import { Search } from '../workspace/search/search';
import type { Shutdown } from './shutdown';
import { buildState } from './state';
import type { Storage, StorageOptions } from './storage';

export interface ServicesOptions {
  /** The folder of the build, which has `main` and `renderer`. */
  build: string;
  extensionLimits?: TimeLimits;
  /** Whether the person is in front of the window. */
  atDesk?: () => boolean;
}

export interface Services extends ApiServices {
  reaper: Reaper;
  liveState: LiveState;
  remoteListener: RemoteListener;
  dispatcher: Dispatcher;
}

/** At quit, other machines get this long to end what runs there. Otherwise that is tried again at the next start. */
const REMOTE_PATIENCE_MS = 4000;

/** `url` is the local listener's address. */
export function createServices(
  options: ServicesOptions & StorageOptions,
  storage: Storage,
  url: string,
  shutdown: Shutdown,
): Services {
  const { system, dataFolder, changed, store, settings } = storage;
  const { build, report, atDesk } = options;
  // Each group has the services built so far. A service's own options say which of them it takes.
  const stored = { ...storage, settings: () => settings.values };

  const workspaces = new Workspaces(store, changed, system.home);
  const panes = new Panes({ ...stored, workspaces });
  const approvals = new Approvals(panes, changed);
  approvals.asked.on(({ id, summary }) =>
    report(`${summary} Answer with: tandem approvals allow|deny ${id}`, 'question'),
  );
  const credentials = new Credentials(
    store.instance.record.tokenSecret,
    (id) => panes.find(id)?.record.reopenings ?? 0,
  );
  const shellSetup = new ShellSetup({
    ...stored,
    binFolder: join(dataFolder, 'bin'),
    scriptsFolder: join(dataFolder, 'shell'),
    guardsFolder: join(dataFolder, 'guards'),
    url,
    tokenOf: (pane) => credentials.tokenOf(pane),
  });
  const environment = (): ReturnType<ShellSetup['commandEnvironment']> => shellSetup.commandEnvironment();
  const repositories = {
    git: new Git(system, environment),
    worktreeRecords: new WorktreeRecords(store, changed),
  };
  const local = {
    ...stored,
    ...repositories,
    workspaces,
    panes,
    approvals,
    credentials,
    shellSetup,
    url,
    environment,
  };

  const reaper = new Reaper(system, () => settings.values['processes.spare']);
  const connections = new Connections(local);
  connections.asked.on(({ pane: id, question, withdrawn, reply }) => {
    const pane = panes.find(id);
    reply(pane && approvals.ask(pane, question, withdrawn));
  });
  let impatience: NodeJS.Timeout | undefined;
  shutdown.add(() => {
    clearTimeout(impatience);
    return connections.stop();
  });
  const remoteProcesses = new RemoteProcesses(connections, () => settings.values['processes.spare']);
  const durables = new Durables({ ...local, connections });
  const sources = new Transports({ ...local, connections, durables });
  const processTrees = new ProcessTrees(store.markers, reaper, remoteProcesses);
  const shells = new Shells({ ...local, sources, processTrees });
  shutdown.add(() => Promise.all([processTrees.settled(), durables.stop()]));
  shutdown.addOverlapping(() => (impatience = setTimeout(() => void connections.stop(), REMOTE_PATIENCE_MS)));
  const machines = new Machines({
    ...local,
    connections,
    ask: (machine, question, withdrawn) => approvals.ask(machine, question, withdrawn),
  });
  shutdown.addOverlapping(() => machines.stop());
  const leader = new Leader(workspaces, machines, changed);
  const connected = { ...local, reaper, connections, remoteProcesses, durables, shells, machines, leader };

  followDurableAgents(connected);
  const textAgents = new TextAgents(system, dataFolder, shellSetup);
  const tracker = new Tracker(system, panes, changed, stored.settings);
  const remains = new Remains(store);
  const claims = new Claims({ ...connected, tracker, remains });
  const statuses = new Statuses({ ...connected, claims });
  const terminals = new Terminals({ ...connected, tracker, statuses, remains, agents: textAgents });
  const restoring = new Restoring(panes, workspaces, terminals, changed);
  const lifecycle = new PaneLifecycle({
    ...connected,
    tracker,
    statuses,
    remains,
    claims,
    terminals,
    restoring,
  });
  const inbox = new Inbox({ ...connected, lifecycle, statuses });
  const idleQuit = new IdleQuit({ ...connected, statuses });
  shutdown.addOverlapping(() => idleQuit.cancel());
  const privateShells = new PrivateShells(connected);
  shutdown.addOverlapping(() => privateShells.stop());
  const ports = new Ports(connected);
  shutdown.addOverlapping(() => ports.stop());
  const history = new History(connected);
  const workspace = {
    ...connected,
    history,
    search: new Search({ ...connected, history, remains, tracker }),
    personsCommands: new PersonsCommands(history, panes, shells),
    ports,
    tracker,
    claims,
    statuses,
    terminals,
    restoring,
    lifecycle,
    inbox,
    unwatched: new Unwatched({ ...connected, inbox }),
    drawerOffers: new DrawerOffers({ ...connected, claims }),
    idleQuit,
    privateShells,
  };

  const rights = new Rights(panes, workspaces);
  const devices = new Devices(store.devices, rights, changed);
  const teamwork = new Teamwork({ ...workspace, rights });
  const managers = new Managers({ ...workspace, rights });
  const access = new Access(credentials, panes, devices, teamwork, managers);
  const watchers = new Watchers(access, changed);
  shutdown.addOverlapping(devices.keepSeen(() => panes.all.flatMap((pane) => watchers.of(pane))));
  const callers = {
    ...workspace,
    rights,
    devices,
    teamwork,
    managers,
    access,
    watchers,
    pairing: new Pairing(Date.now),
  };
  const toolInstances = new ToolInstances({ ...callers, store: store.toolInstances });

  const attachments = new Attachments(join(dataFolder, 'attachments'), store.attachments, new Decoder(build));
  shutdown.addOverlapping(() => attachments.close());
  const jobs = new Jobs({ ...workspace, folder: join(dataFolder, 'jobs') });
  const consent = new Consent({ ...callers, store: store.consents, jobs });
  const subagents = new Subagents(store, panes, changed);
  const conversations = new Conversations({ ...workspace, subagents, jobs, attachments });
  const kept = new KeptTranscripts(workspace);
  const statusLines = new StatusLines(panes, changed);
  const children = new Children({ ...workspace, attachments, conversations, subagents });
  const voice = new Voice({ ...local, folder: join(dataFolder, 'voice') });
  shutdown.addOverlapping(() => voice.stop());
  new TextTurns(textAgents, panes, statuses, tracker).follow();
  const resumptions = new Resumptions(workspace);
  const work = buildWork({ ...workspace, conversations, resumptions, folder: join(dataFolder, 'worktrees') });
  const agents = {
    ...callers,
    ...work,
    attachments,
    jobs,
    consent,
    subagents,
    conversations,
    kept,
    past: new PastConversations({ ...workspace, kept }),
    resumptions,
    children,
    voice,
  };

  const dispatcher = new Dispatcher(agents);
  const api = { ...agents, settings, toolInstances, statusLines, tools: new Tools(), dispatcher };
  const extensions = new Extensions(new Library(join(build, 'extensions'), join(dataFolder, 'extensions')), {
    ...api,
    report,
    call: (name, fields, signal) => callAsOwner(dispatcher, name, fields, signal),
    limits: options.extensionLimits ?? TIME_LIMITS,
  });
  const remoteListener = new RemoteListener(api);
  shutdown.addOverlapping(() => remoteListener.stop());
  const webhook = new Webhook({ ...api, atDesk, origin: () => remoteListener.origin, report });
  settings.changed.on(() => {
    shells.applySettings();
    changed.emit();
  });

  const services: Omit<Services, 'state' | 'liveState'> = {
    ...api,
    extensions,
    remoteListener,
    webhook,
    attachmentAccess: new AttachmentAccess(rights, access, panes, store.attachments),
    quotas: new Quotas(access, () => performance.now()),
    async runningIn(named) {
      const chosen = named ?? panes.all;
      return [
        ...children.workingIn(chosen),
        ...conversations.workingIn(chosen),
        ...(await jobs.runningIn(chosen, await runningIn(chosen, workspace, !named))),
        ...(named ? [] : await privateShells.runningOutsidePanes()),
      ];
    },
  };
  const state = (): AppState => buildState(services);
  return { ...services, state, liveState: new LiveState(state, panes, tracker, changed) };
}
