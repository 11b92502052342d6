// Builds the state that pages draw, by asking each feature for its part.
import type { AppState } from '@shared/state';
import type { System } from '@system/system';
import type { Consent } from '../access/consent';
import type { Devices } from '../access/devices/devices';
import type { Watchers } from '../access/watchers';
import type { Webhook } from '../access/webhook/webhook';
import type { Subagents } from '../agents/subagents/subagents';
import type { Extensions } from '../api/extensions/extensions';
import type { StatusLines } from '../api/extensions/status-lines';
import type { ToolInstances } from '../api/tool-instances/tool-instances';
import type { Store } from '../storage/database/store';
import type { Notices } from '../storage/notices';
import type { SettingsFile } from '../storage/settings/settings-file';
import type { Panes } from '../workspace/panes/panes';
import type { Workspaces } from '../workspace/panes/workspaces';

export interface StateSources {
  system: System;
  store: Store;
  notices: Notices;
  settings: SettingsFile;
  workspaces: Workspaces;
  panes: Panes;
  subagents: Subagents;
  devices: Devices;
  watchers: Watchers;
  consent: Consent;
  webhook: Webhook;
  toolInstances: ToolInstances;
  extensions: Extensions;
  statusLines: StatusLines;
}

export function buildState(sources: StateSources): AppState {
  const { system, workspaces, subagents, statusLines, watchers } = sources;
  const panes = sources.panes.all;
  return {
    os: system.os,
    home: system.home,
    workspaces: workspaces.all,
    activeWorkspace: workspaces.active.id,
    panes: Object.fromEntries(
      panes.map((pane) => [
        pane.id,
        { ...pane.state, subagents: subagents.summaries(pane), statuses: statusLines.of(pane.id) },
      ]),
    ),
    devices: sources.devices.all,
    watchers: Object.fromEntries(panes.map((pane) => [pane.id, watchers.of(pane)])),
    consents: sources.consent.all,
    toolInstances: sources.toolInstances.all,
    extensions: sources.extensions.all,
    notices: sources.notices.all,
    webhook: sources.webhook.last,
    welcomed: sources.store.instance.record.welcomed,
    settings: sources.settings.state,
  };
}
