// Calls an operation over HTTP, by its declared route.
import { type CallName, type Input, type OperationName, type Output, routeOf } from '@shared/api';
import { request } from './session';

/** The fields that the path does not take go in the query of a GET, and otherwise in the body. */
export function requestOperation<N extends OperationName>(
  name: N,
  input: Input<N>,
  signal?: AbortSignal,
  headers?: Record<string, string>,
): Promise<Response> {
  const { method, path } = routeOf(name);
  const fields = new Map<string, unknown>(Object.entries(input).filter(([, value]) => value !== undefined));
  const target = path.replaceAll(/:(\w+)/g, (_, field: string) => {
    const value = String(fields.get(field));
    fields.delete(field);
    return encodeURIComponent(value);
  });
  if (method !== 'GET')
    return request(target, { method, signal, headers, body: JSON.stringify(Object.fromEntries(fields)) });
  const query = new URLSearchParams([...fields].map(([field, value]) => [field, String(value)]));
  return request(query.size > 0 ? `${target}?${query.toString()}` : target, { signal, headers });
}

export async function call<N extends CallName>(
  name: N,
  input: Input<N>,
  signal?: AbortSignal,
): Promise<Output<N>> {
  return (await requestOperation(name, input, signal)).json();
}
