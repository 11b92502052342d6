// Which programs transcribe and speak, and how each is given its input.
import { RequestError } from '@shared/errors';
import { findProgram } from '@system/programs';
import { type Environment, type System, type Os, pathsOf } from '@system/system';

export const FILE_PLACEHOLDER = '{file}';

export interface VoiceCommand {
  program: string;
  args: readonly string[];
  /** The text follows its arguments. Otherwise it goes to its standard input. */
  textAsArgument?: boolean;
  /** The arguments that silence it, where a daemon does the speaking and would carry on without it. */
  hush?: readonly string[];
}

const WINDOWS_SPEECH =
  '[Console]::InputEncoding = [Text.Encoding]::UTF8; Add-Type -AssemblyName System.Speech; ' +
  '(New-Object System.Speech.Synthesis.SpeechSynthesizer).Speak([Console]::In.ReadToEnd())';

const SYSTEM_SPEAKERS: Record<Os, readonly VoiceCommand[]> = {
  linux: [
    // On its standard input, some lines would be taken for commands to the daemon.
    // Debian 12's refuses `--stop`, the long form of `-S`.
    { program: 'spd-say', args: ['--wait', '--'], textAsArgument: true, hush: ['-S'] },
    { program: 'espeak-ng', args: ['--stdin'] },
    { program: 'espeak', args: ['--stdin'] },
  ],
  macos: [{ program: 'say', args: ['-f', '-'] }],
  windows: [
    { program: 'powershell.exe', args: ['-NoProfile', '-NonInteractive', '-Command', WINDOWS_SPEECH] },
  ],
};

/** With no shell to do it, a leading `~/` is expanded here. */
function configured(system: System, env: Environment, role: string, argv: readonly string[]): VoiceCommand {
  const [name = '', ...args] = argv.map((word) =>
    word.startsWith('~/') ? pathsOf(system).join(system.home, word.slice(2)) : word,
  );
  const program = findProgram(system, name, env);
  if (program && /\.(bat|cmd)$/i.test(program))
    throw new RequestError(409, `The ${role} is a batch file, which needs a shell: name the program itself.`);
  if (program) return { program, args };
  const advice = /\s/.test(name) ? ': give the program and each argument a line of its own' : '';
  throw new RequestError(409, `The ${role} "${name}" is not installed, or is not on your PATH${advice}.`);
}

export function findTranscriber(system: System, env: Environment, setting: readonly string[]): VoiceCommand {
  if (setting.length === 0) throw new RequestError(409, 'No transcriber is set.');
  const command = configured(system, env, 'transcriber', setting);
  if (command.args.some((word) => word.includes(FILE_PLACEHOLDER))) return command;
  throw new RequestError(409, `The transcriber has no ${FILE_PLACEHOLDER} among its arguments.`);
}

/** The best first, and at least one. */
export function findSpeakers(system: System, env: Environment, setting: readonly string[]): VoiceCommand[] {
  if (setting.length > 0) return [configured(system, env, 'speech command', setting)];
  const found = SYSTEM_SPEAKERS[system.os].flatMap((speaker) => {
    const program = findProgram(system, speaker.program, env);
    return program ? { ...speaker, program } : [];
  });
  if (found.length > 0) return found;
  throw new RequestError(409, 'This system has no voice.');
}
