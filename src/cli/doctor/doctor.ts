// `tandem doctor`: checks what Tandem needs, whether or not it is running. It repairs nothing.
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { findDataFolder } from '@shared/data-folder';
import { print, printable, type Printing } from '../print';
import { checkData, checkSettings } from './data';
import type { Finding } from './finding';
import { checkLocal, checkRemote } from './listeners';
import { checkProviders, checkShells, checkTools } from './programs';
import { checkRuntime } from './runtime';
import { type Trial, trySharedShell } from './shared-shell';
import { checkStatuses } from './statuses';

function lines(finding: Finding): string[] {
  const first = `  ${finding.level.padEnd(8)} ${finding.text}`;
  return finding.level === 'ok' ? [first] : [first, `${' '.repeat(11)}${finding.fix}`];
}

/** `build` is the folder of the built entry scripts. */
export async function doctor(build: string, options: Printing): Promise<void> {
  const dataFolder = resolve(findDataFolder(process.platform, process.env, homedir()));
  const settings = checkSettings(dataFolder);
  const runtime = await checkRuntime(build, dataFolder);
  const local = await checkLocal(dataFolder);
  const shells = checkShells(settings.values);
  // It could only repeat what is wrong with either.
  const canTry = ![...runtime.findings, ...shells.slice(0, 1)].some(({ level }) => level === 'problem');
  const trial: Trial = canTry ? await trySharedShell(build, settings.values) : { findings: [] };
  const sections: Record<string, Finding[]> = {
    Runtime: runtime.findings,
    Data: [...checkData(dataFolder, runtime.stored), ...settings.findings],
    Shells: [...shells, ...trial.findings, ...checkTools(settings.values)],
    Providers: await checkProviders(settings.values, local.owner, trial.providers),
    Statuses: await checkStatuses(local.owner),
    Listeners: [local.finding, ...(await checkRemote(settings.values, runtime.stored, local.running))],
  };
  const findings = Object.entries(sections).flatMap(([area, found]) =>
    found.map((finding) => ({ area: area.toLowerCase(), ...finding })),
  );
  const problems = findings.filter(({ level }) => level === 'problem').length;
  const report = Object.entries(sections).flatMap(([title, found]) =>
    found.length > 0 ? [title, ...found.flatMap(lines)] : [],
  );
  const verdict = problems === 1 ? '1 problem.' : `${problems || 'No'} problems.`;
  print(options, { findings }, printable([...report, '', verdict].join('\n')));
  if (problems > 0) process.exitCode = 1;
}
