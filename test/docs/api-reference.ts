// Writes docs/api-reference.md from the declarations of the public operations.
import { omit, pick, pickBy } from 'es-toolkit';
import { z } from 'zod';
import { type OperationName, operationNames, operations, routeOf } from '@shared/api';
import type { Audience, Declaration } from '@shared/api/declare';

type Schema = z.core.JSONSchema.BaseSchema;

/** Each section lists the operations whose ids start with one of its words. */
const SECTIONS: Record<string, string[]> = {
  'Panes and workspaces': ['panes', 'workspaces', 'projects'],
  "An agent's shared shell": ['ptyshell'],
  'Any shell': ['shells'],
  'History and search': ['history', 'search'],
  'Approvals and the inbox': ['approvals', 'inbox'],
  Conversations: ['providers', 'conversation', 'past', 'attachments', 'subagents'],
  'Background jobs': ['jobs'],
  'Worktrees and review': ['worktrees', 'checks', 'comments'],
  'Connections and machines': ['connections', 'consents', 'toolInstances', 'machines'],
  Devices: ['pairing', 'devices', 'viewer', 'webhook'],
  Extensions: ['extensions', 'tools'],
  'The app': ['settings', 'app'],
};

const CALLERS: Record<Audience, string> = {
  anyone: 'callers with no credential',
  agent: "a pane's agent",
  teammate: 'teammates',
  opener: "the pane's opener",
  manager: 'managers',
  view: 'any device',
  type: 'devices that may type',
};

const STREAMS = {
  feed: 'The answer is a [feed](api.md#feeds).',
  messages: 'The answer is a stream of events.',
  file: "The answer is the file's bytes.",
};

/** A list of fewer fields than this is repeated, since a link to it would be no shorter. */
const LINKED_FIELDS = 4;

const code = (value: unknown) => `\`${typeof value === 'string' && value ? value : JSON.stringify(value)}\``;
const sentence = (text: string) => (text.endsWith('.') ? text : `${text}.`);
const listed = (words: string[], type: Intl.ListFormatType) =>
  new Intl.ListFormat('en-GB', { type }).format(words);
const choicesOf = (schema: Schema) => (schema.anyOf ?? schema.oneOf) as Schema[] | undefined;
const jsonSchema = (schema: z.ZodType, io: 'input' | 'output'): Schema =>
  z.toJSONSchema(schema, { io, unrepresentable: 'any' });

/** The anchor that GitHub gives a heading. */
export const anchorOf = (heading: string): string =>
  heading
    .toLowerCase()
    .replaceAll(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');

function typeOf(schema: Schema): string {
  const words = (choicesOf(schema) ?? [schema]).flatMap((one) => {
    if (one !== schema) return typeOf(one);
    if (one.const !== undefined) return code(one.const);
    if (one.enum) return one.enum.map(code);
    const inner = one.items ?? (!one.properties && one.additionalProperties);
    if (inner) {
      const item = typeOf(inner as Schema);
      return `${one.items ? 'list' : 'map'} of ${/^\w+$/.test(item) ? `${item}s` : item}`;
    }
    const { minimum = 0, maximum = Number.MAX_SAFE_INTEGER } = one;
    const range = maximum < Number.MAX_SAFE_INTEGER ? ` from ${minimum} to ${maximum}` : '';
    return [one.type ?? 'any value'].flat().map((type) => `${type}${range}`);
  });
  return listed([...new Set(words)], 'disjunction');
}

/** The objects with named fields that a value may be, or be a list or a map of. */
function shapesOf(schema: Schema): Schema[] {
  if (schema.properties) return [schema];
  const inner = choicesOf(schema) ?? [schema.items, schema.additionalProperties];
  return inner.flatMap((one) => (typeof one === 'object' ? shapesOf(one as Schema) : []));
}

class Reference {
  /** Where each long list of fields was first written, so that later uses can link to it. */
  readonly #written = new Map<string, string>();

  operation(name: OperationName): string {
    const { route, summary, also = [], input, body, output, status = 200 }: Declaration = operations[name];
    const { method, path } = routeOf(name);
    const link = `[${code(route)}](#${anchorOf(route)})`;
    const request = jsonSchema(input, 'input');
    const inPath = [...path.matchAll(/:(\w+)/g)].map(([, field]) => field!);
    const { properties = {} } = request;
    // The path already shows a field that is any string.
    const named = pickBy(pick(properties, inPath), (field) => typeOf(field as Schema) !== 'string');
    const callers = listed(['the owner', ...also.map((one) => CALLERS[one])], 'conjunction');
    const place = method === 'GET' || body ? 'Query' : 'Body';
    return [
      `### ${route}`,
      `${sentence(summary)} Its id is ${code(name)}, and it is open to ${callers}.`,
      this.#part('Path', { ...request, properties: named as Schema['properties'] }, `the path of ${link}`),
      this.#part(place, { ...request, properties: omit(properties, inPath) }, `the request of ${link}`),
      typeof output === 'string'
        ? STREAMS[output]
        : this.#part(`Answer (${status})`, jsonSchema(output, 'output'), `the answer of ${link}`),
    ]
      .filter(Boolean)
      .join('\n\n');
  }

  #part(label: string, schema: Schema, place: string): string {
    const lines = this.#fields(schema, place);
    const form = schema.items ? `, a ${typeOf(schema)}` : '';
    return lines.length > 0 ? `${label}${form}:\n\n${lines.join('\n')}` : '';
  }

  #fields(schema: Schema, place: string): string[] {
    const shapes = shapesOf(schema);
    if (shapes.length > 1)
      return shapes.flatMap((shape, index) => [
        index === 0 ? '- Either:' : '- Or:',
        ...this.#fields(shape, place).map((line) => `  ${line}`),
      ]);
    const { properties = {}, required = [] } = shapes[0] ?? {};
    const fields = Object.entries(properties) as [string, Schema][];
    const key = JSON.stringify(fields.map(([name, field]) => [name, field, required.includes(name)]));
    const earlier = this.#written.get(key);
    if (earlier) return [`- The same fields as ${earlier}.`];
    if (fields.length >= LINKED_FIELDS) this.#written.set(key, place);
    return fields.flatMap(([name, field]) => {
      const optional = required.includes(name) ? '' : ', optional';
      const need = field.default === undefined ? optional : `, by default ${code(field.default)}`;
      const about = field.description ?? choicesOf(field)?.[0]?.description;
      return [
        `- ${code(name)} (${typeOf(field)}${need})${about ? `: ${sentence(about)}` : ''}`,
        ...this.#fields(field, `${code(name)} in ${place}`).map((line) => `  ${line}`),
      ];
    });
  }
}

export function apiReference(): string {
  const names = operationNames.filter((name) => !('internal' in operations[name]));
  const isIn = (words: string[]) => (name: string) => words.includes(name.split('.')[0]!);
  const stray = names.find((name) => !isIn(Object.values(SECTIONS).flat())(name));
  if (stray) throw new Error(`No section of the API reference takes ${stray}. Add it to SECTIONS.`);
  const reference = new Reference();
  return [
    Object.keys(SECTIONS)
      .map((title) => `- [${title}](#${anchorOf(title)})`)
      .join('\n'),
    ...Object.entries(SECTIONS).flatMap(([title, words]) => [
      `## ${title}`,
      ...names.filter(isIn(words)).map((name) => reference.operation(name)),
    ]),
  ].join('\n\n');
}
