// A message with attachments, from the window to the model, through the real Claude Code and Gemini CLI.
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { desktopEnvironment } from '../src/cli/launch';
import { makeDocx, makePdf } from '../test/support/attachments/documents';
import { screenshot } from '../test/support/attachments/images';
import type { ModelServer } from '../test/support/models/server';
import { test } from './support/agents';
import type { App } from './support/app';
import { conversationOf, openConversation } from './support/conversation';
import { expect } from './support/fixtures';

const DOCX = 'application/vnd.openxmlformats-officedocument.wordprocessingml.document';

/** Sends the four files. The model then opens the last one's text version, which needs no approval. */
async function sendFiles(app: App, model: ModelServer, project: string, provider: string, readTool: string) {
  const files = {
    'shot.png': screenshot(),
    'spec "v2".pdf': await makePdf(3),
    'manual.pdf': await makePdf(101),
    '议程.docx': makeDocx('The meeting is at noon.'),
  };
  // As the `tandem` command would start it, for someone whose locale cannot spell the last name.
  Object.assign(app.env, desktopEnvironment({ ...app.env, LC_ALL: 'C' }, process.platform));
  await app.launch();
  await app.owner.post(
    'attachments/path',
    await app.owner.post('attachments/upload?name=unrelated.txt', 'Not for this pane'),
  );
  const pane = await openConversation(app, provider, project);
  const root = join(app.dataFolder, 'attachments', provider === 'Gemini CLI' ? `panes/${pane}` : '');
  const [shot, spec, manual, agenda] = Object.entries(files).map(([name, content]) => {
    writeFileSync(join(app.home, name), content);
    const id = createHash('sha256').update(content).digest('hex');
    const stored = (...path: string[]) => join(root, ...path);
    return {
      content,
      named: stored('named', id, name),
      text: stored(id, 'text.txt'),
      send: stored(id, 'send.png'),
    };
  });
  model.on('REVIEW', { tool: readTool, input: { file_path: agenda!.text } }, (result) => ({
    text: `It says: ${/The meeting.*/.exec(result)?.[0] ?? result}`,
  }));
  const { log, say } = conversationOf(app, pane);
  await app
    .pane(pane)
    .getByLabel('Attach files')
    .and(app.page.locator('input'))
    .setInputFiles(Object.keys(files).map((name) => join(app.home, name)));
  await expect(app.pane(pane).locator('[data-state="ready"]')).toHaveCount(4);
  await say('REVIEW these.');
  await expect(log).toContainText('It says: The meeting is at noon.');

  const prompt = (shown: string) => `REVIEW these.

<attached_files>
The person attached 4 files. The numbers are the person's own. ${shown} shown inline; open the rest by path.
1. shot.png — ${shot!.send}
2. spec "v2".pdf [application/pdf, 3 pages, text version: ${spec!.text}] — ${spec!.named}
3. manual.pdf [application/pdf, 101 pages, text version: ${manual!.text}] — ${manual!.named}
4. 议程.docx [${DOCX}, text version: ${agenda!.text}] — ${agenda!.named}
</attached_files>`;
  const image = readFileSync(shot!.send, 'base64');
  expect(readFileSync(manual!.named).equals(manual!.content)).toBe(true);
  expect(JSON.stringify(await app.owner.get(`panes/${pane}/transcript`))).not.toContain(image.slice(0, 40));
  expect(JSON.stringify(model.requests)).not.toContain('unrelated.txt');
  return {
    prompt,
    image,
    pdf: spec!.content.toString('base64'),
    body: model.requestsWith('REVIEW')[0]!.body,
  };
}

test('Claude Code is shown the screenshot and the short PDF, in order and before the list', async ({
  unstarted: app,
  model,
  project,
}) => {
  const { prompt, image, pdf, body } = await sendFiles(app, model, project, 'Claude Code', 'Read');
  // The CLI adds reminders of its own, and a line break and a note of where it keeps an image.
  const blocks = body.messages[0].content.filter(
    ({ text = '' }) => !/^(<system-reminder>|\[Image: source)/.test(text),
  );
  expect(blocks).toMatchObject([
    { type: 'image', source: { type: 'base64', media_type: 'image/png', data: image } },
    {
      type: 'document',
      title: 'spec "v2".pdf',
      source: { type: 'base64', media_type: 'application/pdf', data: pdf },
    },
    { type: 'text', text: `${prompt('1 and 2 are')}\n` },
  ]);
});

test('Gemini CLI is shown the screenshot, and gets the rest by path', async ({
  unstarted: app,
  model,
  project,
}) => {
  const { prompt, image, body } = await sendFiles(app, model, project, 'Gemini CLI', 'read_file');
  expect(body.contents.at(-1).parts.slice(-2)).toEqual([
    { inlineData: { mimeType: 'image/png', data: image } },
    { text: prompt('1 is') },
  ]);
});
