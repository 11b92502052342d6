// One recording. The browser collects and resamples it away from the page's thread, so a busy page loses no sound.
import { RECORDING_SECONDS, SAMPLES_PER_SECOND } from '@shared/api/voice';
import { messageOf } from '@shared/errors';
import { wavOf } from './wav';

/** High enough that a recogniser hears no compression. */
const BITS_PER_SECOND = 128_000;
/** The meter starts at a quiet room, this far below full scale. */
const METER_DECIBELS = 50;

export const NO_MICROPHONE =
  'No microphone was found. Connect one, and choose it in your system’s sound settings.';

export interface Recording {
  /** How loud it is now, from 0 to 1. */
  level(): number;
  /** Releases the microphone at once, and gives a WAV file, unless nothing at all was recorded. */
  finish(): Promise<Uint8Array | undefined>;
  /** Releases the microphone. */
  discard(): void;
}

function refusal(error: unknown): Error {
  const name = error instanceof Error ? error.name : '';
  if (name === 'NotFoundError') return new Error(NO_MICROPHONE);
  if (name === 'NotAllowedError')
    return new Error('Tandem may not use the microphone. Allow it in your system’s privacy settings.');
  return new Error(`The microphone could not be opened: ${messageOf(error)}.`);
}

export async function hasMicrophone(): Promise<boolean> {
  // A page that is not secure has no `mediaDevices`.
  const devices = isSecureContext ? await navigator.mediaDevices.enumerateDevices() : [];
  return devices.some(({ kind }) => kind === 'audioinput');
}

async function decode(parts: Blob[]): Promise<Uint8Array | undefined> {
  const encoded = await new Blob(parts).arrayBuffer();
  if (encoded.byteLength === 0) return undefined;
  const sound = await new OfflineAudioContext(1, 1, SAMPLES_PER_SECOND).decodeAudioData(encoded);
  const samples = new Float32Array(Math.min(sound.length, RECORDING_SECONDS * SAMPLES_PER_SECOND));
  // An audio interface may have its microphone on either channel.
  for (let channel = 0; channel < sound.numberOfChannels; channel++) {
    const data = sound.getChannelData(channel);
    samples.forEach((sum, index) => (samples[index] = sum + (data[index] ?? 0) / sound.numberOfChannels));
  }
  return wavOf(samples, SAMPLES_PER_SECOND);
}

function recordFrom(stream: MediaStream, release: () => void, onLost: () => void): Recording {
  const parts: Blob[] = [];
  const recorder = new MediaRecorder(stream, { audioBitsPerSecond: BITS_PER_SECOND });
  recorder.addEventListener('dataavailable', ({ data }) => parts.push(data));
  const stopped = new Promise((resolve) => recorder.addEventListener('stop', resolve));
  recorder.start();
  for (const track of stream.getTracks()) track.addEventListener('ended', onLost);

  const context = new AudioContext();
  const analyser = context.createAnalyser();
  context.createMediaStreamSource(stream).connect(analyser);
  const recent = new Float32Array(analyser.fftSize);
  const discard = (): void => {
    recorder.stop();
    release();
    void context.close();
  };
  return {
    discard,
    level() {
      analyser.getFloatTimeDomainData(recent);
      const power = recent.reduce((sum, sample) => sum + sample * sample, 0) / recent.length;
      return Math.max(0, Math.min(1, 1 + (10 * Math.log10(power)) / METER_DECIBELS));
    },
    async finish() {
      discard();
      await stopped;
      return decode(parts);
    },
  };
}

/** `onLost` is called if the microphone is unplugged. */
export async function record(onLost: () => void): Promise<Recording> {
  if (!isSecureContext)
    throw new Error('A browser gives the microphone only to a page that came over HTTPS.');
  // Filters made for calls blur speech for a recogniser, and nothing is being said that could echo.
  const audio = { channelCount: 1, echoCancellation: false, noiseSuppression: false, autoGainControl: false };
  const stream = await navigator.mediaDevices.getUserMedia({ audio }).catch((error: unknown) => {
    throw refusal(error);
  });
  const release = (): void => stream.getTracks().forEach((track) => track.stop());
  try {
    return recordFrom(stream, release, onLost);
  } catch (error) {
    release();
    throw refusal(error);
  }
}
