// Opening a folder as a project, and writing its project file.
import { z } from 'zod';
import { WorkspaceId } from '../ids';
import { INCLUDE_FILE, PROJECT_FILE } from '../project';
import { SystemText } from '../system-text';
import { type Declaration, Nothing } from './declare';

/** Far more than a project file holds, and less than can be read back. */
const FILE_CHARS = 250_000;

const Draft = z.object({
  name: z.enum([PROJECT_FILE, INCLUDE_FILE]),
  text: z.string().max(FILE_CHARS),
  expect: z.string().nullable().describe('The SHA-256 of the file that it replaces. Null if there is none'),
});
export type Draft = z.infer<typeof Draft>;

export const projectOperations = {
  'projects.open': {
    route: 'POST /api/v1/projects/open',
    summary: 'Show the workspace that has a folder, or make one with the layout in its project file',
    input: z.object({ folder: SystemText }),
    output: z.object({
      workspace_id: WorkspaceId,
      created: z.boolean(),
      problems: z
        .array(z.string())
        .describe('Mistakes in the project file, and panes that could not be opened as it says'),
      offer: z.boolean().describe('It is a repository with no project file, and Tandem has one to offer'),
    }),
  },
  'projects.draft': {
    route: 'POST /api/v1/projects/draft',
    summary:
      "Give a repository's project files as they are, or as Tandem would fill them in. Nothing is written",
    internal: true,
    input: z.object({
      folder: SystemText,
      layout_of: WorkspaceId.optional().describe("Only the project file, with this workspace's layout in it"),
    }),
    output: z.object({ folder: z.string().describe('Where they go'), files: z.array(Draft) }),
  },
  'projects.write': {
    route: 'POST /api/v1/projects/write',
    summary: 'Write drafts of project files; 409 if one has changed since',
    internal: true,
    input: z.object({ folder: SystemText, files: z.array(Draft).max(2) }),
    output: Nothing,
  },
  'projects.decline': {
    route: 'POST /api/v1/projects/decline',
    summary: "Put away a workspace's offer of a project file",
    internal: true,
    input: z.object({ workspace_id: WorkspaceId }),
    output: Nothing,
  },
} as const satisfies Record<string, Declaration>;
