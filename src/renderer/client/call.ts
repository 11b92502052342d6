// Calls an operation over HTTP, by its declared route.
import type { CallName, Input, OperationName, Output } from '@shared/api';
import { requestFor } from '@shared/api/request';
import { request } from './session';

export function requestOperation<N extends OperationName>(
  name: N,
  input: Input<N>,
  signal?: AbortSignal,
  headers?: Record<string, string>,
): Promise<Response> {
  const { path, ...options } = requestFor(name, input);
  return request(path, { ...options, signal, headers });
}

export async function call<N extends CallName>(
  name: N,
  input: Input<N>,
  signal?: AbortSignal,
): Promise<Output<N>> {
  return (await requestOperation(name, input, signal)).json();
}
