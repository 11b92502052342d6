// Sound as a 16-bit mono WAV file.

const HEADER_BYTES = 44;
const SAMPLE_BYTES = 2;

/** `samples` run from -1 to 1, and are clipped to that. */
export function wavOf(samples: Float32Array, rate: number): Uint8Array<ArrayBuffer> {
  const file = new Uint8Array(HEADER_BYTES + samples.length * SAMPLE_BYTES);
  const view = new DataView(file.buffer);
  const label = (at: number, text: string): void => file.set(new TextEncoder().encode(text), at);
  label(0, 'RIFF');
  view.setUint32(4, file.length - 8, true);
  label(8, 'WAVEfmt ');
  // The format takes 16 bytes, and is plain PCM in one channel.
  view.setUint32(16, 16, true);
  view.setUint16(20, 1, true);
  view.setUint16(22, 1, true);
  view.setUint32(24, rate, true);
  view.setUint32(28, rate * SAMPLE_BYTES, true);
  view.setUint16(32, SAMPLE_BYTES, true);
  view.setUint16(34, SAMPLE_BYTES * 8, true);
  label(36, 'data');
  view.setUint32(40, file.length - HEADER_BYTES, true);
  samples.forEach((sample, index) => {
    const scaled = Math.round(Math.max(-1, Math.min(1, sample)) * 0x7fff);
    view.setInt16(HEADER_BYTES + index * SAMPLE_BYTES, scaled, true);
  });
  return file;
}

export function base64Of(bytes: Uint8Array): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
}
