// How a later OpenAPI document would break a client that was written for an earlier one.

/** Prose may change freely. */
const PROSE = new Set(['summary', 'description', 'info']);
const CHOICES = new Set(['enum', 'anyOf', 'oneOf']);
const CEILING = /^(max|exclusiveMax)/;
const FLOOR = /^(min|exclusiveMin)/;

const isObject = (value: unknown) => typeof value === 'object' && value !== null;
const missing = (some: string[] = [], from: string[] = []) => some.filter((name) => !from.includes(name));

function parameterBreaks(old: any[], now: any[], at: string): string[] {
  const byName = (list: any[]) =>
    Object.fromEntries(list.map(({ name, required: _required, ...rest }) => [name, rest]));
  const schema = (list: any[]) => ({
    properties: byName(list),
    required: list.filter((one) => one.required).map(({ name }) => name),
  });
  return breaks(schema(old), schema(now), at, true);
}

export function breaks(old: any, now: any, at = '', input = false): string[] {
  if (now === undefined) return [`${at} is gone`];
  if (!isObject(old) || !isObject(now)) return old === now ? [] : [`${at} has changed`];
  const needed = [
    ...(now.required ?? []),
    ...(old.requestBody ? [] : (now.requestBody?.content['application/json']?.schema.required ?? [])),
  ];
  const required =
    input || now.operationId
      ? missing(needed, old.required).map((name) => `${at} now requires ${name}`)
      : missing(old.required, now.required).map((name) => `${at} no longer promises ${name}`);
  const within = Object.entries<any>(old).flatMap(([key, was]) => {
    const [is, here] = [now[key], `${at} ${key}`.trim()];
    if (PROSE.has(key) || key === 'required') return [];
    // Here the keys are the API's own names, and not keywords.
    if (key === 'properties')
      return Object.keys(was).flatMap((name) => breaks(was[name], is?.[name], `${at} ${name}`, input));
    if (key === 'parameters') return parameterBreaks(was, is ?? [], here);
    if (CHOICES.has(key))
      return was.every((one: any) => is?.some((other: any) => breaks(one, other, here, input).length === 0))
        ? []
        : [`${here} has lost a choice`];
    if (CEILING.test(key) || FLOOR.test(key))
      return input && (CEILING.test(key) ? is < was : is > was) ? [`${here} is stricter`] : [];
    return breaks(was, is, here, input || key === 'requestBody');
  });
  return [...required, ...within];
}
