// The one list of features. What they draw in an outlet, and their panels, come in this order.
import type { CommandId } from '@shared/commands';
import { agentSetup } from '../../features/agent-setup/feature';
import { approvals } from '../../features/approvals/feature';
import { connections } from '../../features/connections/feature';
import { attachPath, conversation } from '../../features/conversation/feature';
import { addVoiceWindow, openVoiceWindow } from '../../features/conversation/voice/mode';
import { devices } from '../../features/devices/feature';
import { drawer } from '../../features/drawer/feature';
import { extensions } from '../../features/extensions/feature';
import { files } from '../../features/files/feature';
import { git } from '../../features/git/feature';
import { history } from '../../features/history/feature';
import { inbox } from '../../features/inbox/feature';
import { jobs, jobsApi } from '../../features/jobs/feature';
import { launcher, newAgentIn } from '../../features/launcher/feature';
import { machines } from '../../features/machines/feature';
import { project } from '../../features/project/feature';
import { review } from '../../features/review/feature';
import { search } from '../../features/search/feature';
import { settings } from '../../features/settings/feature';
import { subagents } from '../../features/subagents/feature';
import { teamwork } from '../../features/teamwork/feature';
import { terminalCommands } from '../../features/terminal/feature';
import { welcome } from '../../features/welcome/feature';
import { worktrees } from '../../features/worktrees/feature';
import { layout } from '../../workbench/layout/commands';
import type { Feature } from '../../workbench/workbench';

const LIST = [
  layout,
  terminalCommands,
  conversation,
  launcher,
  approvals,
  inbox,
  teamwork,
  drawer,
  connections,
  machines,
  extensions({ ...jobsApi, addVoiceWindow, openVoiceWindow }),
  project,
  review,
  worktrees(newAgentIn),
  devices,
  settings,
  jobs,
  subagents,
  git,
  files(attachPath),
  history,
  search,
  agentSetup,
  welcome,
] as const;

type CommandsOf<Entry> = Entry extends { commands: infer Commands } ? keyof Commands : never;
type Unhandled = Exclude<CommandId, CommandsOf<(typeof LIST)[number]>>;

/** While a command has no action, this does not compile, and the error names the command. */
export const FEATURES: [Unhandled] extends [never] ? readonly Feature[] : { unhandled: Unhandled } = LIST;
