// Runs the person's transcriber, and the system's speech command for a page that has no voice of its own.
import { rmSync } from 'node:fs';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Output } from '@shared/api';
import { RequestError } from '@shared/errors';
import type { Common } from '../../storage/common';
import { FILE_PLACEHOLDER, findSpeakers, findTranscriber, type VoiceCommand } from './commands';
import { run } from './run';
import { wordsIn } from './words';

/** A large model on a slow processor needs a few times the recording's length. */
const TRANSCRIBE_MS = 5 * 60_000;
/** The longest utterance, in a slow voice. */
const SPEAK_MS = 3 * 60_000;
/** A daemon that has not answered by now is stuck, as speech-dispatcher is when it has no sound device. */
const DAEMON_MS = 5000;
/** What a daemon is given besides for each character: three times an ordinary voice's pace. */
const CHARACTER_MS = 200;

interface Options extends Common<'system' | 'settings'> {
  /** Where recordings are while they are transcribed. */
  folder: string;
  environment(): Promise<Record<string, string>>;
  daemonMs?: number;
}

function problemOf(find: () => unknown): string | null {
  try {
    find();
    return null;
  } catch (error) {
    if (error instanceof RequestError) return error.message;
    throw error;
  }
}

export class Voice {
  readonly #stopping = new AbortController();
  readonly #transcribing = new Set<Promise<string>>();
  #speech: { hush: AbortController; over: Promise<unknown> } | undefined;
  /** The program that last worked is tried first, so that a stuck one is waited for only once. */
  #lastSpoke: string | undefined;

  constructor(private readonly options: Options) {
    // A crash may have left a recording.
    rmSync(options.folder, { recursive: true, force: true });
  }

  async status(): Promise<Output<'voice.status'>> {
    const { system } = this.options;
    const env = await this.options.environment();
    const settings = this.options.settings();
    return {
      transcriber_problem: problemOf(() => findTranscriber(system, env, settings['voice.transcriber'])),
      speaker_problem: problemOf(() => findSpeakers(system, env, settings['voice.speaker'])),
    };
  }

  transcribe(wav: Buffer, signal: AbortSignal): Promise<string> {
    const work = this.#transcribe(wav, AbortSignal.any([signal, this.#stopping.signal]));
    this.#transcribing.add(work);
    return work.finally(() => this.#transcribing.delete(work));
  }

  /** Being hushed, or replaced by the next, is no failure. */
  speak(text: string): Promise<void> {
    const hush = new AbortController();
    const work = this.hush().then(() => this.#speak(text, hush.signal));
    this.#speech = { hush, over: Promise.allSettled([work]) };
    return work;
  }

  async hush(): Promise<void> {
    this.#speech?.hush.abort();
    await this.#speech?.over;
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await Promise.allSettled([this.hush(), ...this.#transcribing]);
  }

  async #transcribe(wav: Buffer, signal: AbortSignal): Promise<string> {
    if (wav.toString('latin1', 0, 4) !== 'RIFF' || wav.toString('latin1', 8, 12) !== 'WAVE')
      throw new RequestError(400, 'The recording is not a WAV file.');
    const { system, folder } = this.options;
    const env = await this.options.environment();
    const command = findTranscriber(system, env, this.options.settings()['voice.transcriber']);
    await mkdir(folder, { recursive: true, mode: 0o700 });
    // A folder for each, since some recognisers write their results beside the recording.
    const own = await mkdtemp(join(folder, 'recording-'));
    try {
      const file = join(own, 'speech.wav');
      await writeFile(file, wav, { mode: 0o600 });
      const args = command.args.map((word) => word.replaceAll(FILE_PLACEHOLDER, () => file));
      return wordsIn(
        await run(system, { program: command.program, args, env, signal, timeoutMs: TRANSCRIBE_MS }),
      );
    } finally {
      await rm(own, { recursive: true, force: true, maxRetries: 3 });
    }
  }

  /** If one command fails, the next says it. The first failure is reported only if all do. */
  async #speak(text: string, signal: AbortSignal): Promise<void> {
    const env = await this.options.environment();
    const speakers = findSpeakers(this.options.system, env, this.options.settings()['voice.speaker']);
    const rank = ({ program }: VoiceCommand): number => Number(program !== this.#lastSpoke);
    const failures: unknown[] = [];
    for (const speaker of speakers.toSorted((a, b) => rank(a) - rank(b))) {
      if (signal.aborted || this.#stopping.signal.aborted) return;
      try {
        return await this.#speakWith(speaker, text, env, signal);
      } catch (error) {
        if (signal.aborted) throw error;
        failures.push(error);
      }
    }
    throw failures[0];
  }

  async #speakWith(
    { program, args, textAsArgument, hush }: VoiceCommand,
    text: string,
    env: Record<string, string>,
    signal: AbortSignal,
  ): Promise<void> {
    const { system, daemonMs = DAEMON_MS } = this.options;
    const given = textAsArgument ? { args: [...args, text] } : { args, input: `${text}\n` };
    const timeoutMs = hush ? Math.min(daemonMs + text.length * CHARACTER_MS, SPEAK_MS) : SPEAK_MS;
    try {
      await run(system, { program, env, signal, timeoutMs, ...given });
      this.#lastSpoke = program;
    } catch (error) {
      // Also after a failure, when a daemon that was only slow would talk over the next command.
      const hushing = hush && run(system, { program, args: hush, env, timeoutMs: daemonMs });
      await Promise.allSettled([hushing]);
      if (!signal.aborted) throw error;
      await hushing;
    }
  }
}
