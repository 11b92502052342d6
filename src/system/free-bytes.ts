/**
 * Gives back the memory of bytes that nothing will read again, unless they are only part of their buffer. The garbage
 * collector would wait until some 64 MB had gathered, which in a quiet process is never.
 */
export function freeBytes({ buffer, byteLength }: ArrayBufferView): void {
  if (buffer instanceof ArrayBuffer && buffer.byteLength === byteLength) buffer.transfer(0);
}
