// Voice mode with real parts: espeak-ng's speech in Chromium's fake microphone, pocketsphinx, and Claude Code.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Pause } from '../test/support/models/script';
import type { App } from './support/app';
import { conversationOf, openConversation } from './support/conversation';
import { expect, test } from './support/fixtures';
import { inspect } from './support/inspect';
import { story } from './support/story';

const WORDS = 'please run the tests';
const GRAMMAR = `#JSGF V1.0;
grammar requests;
public <request> = open the second file | ${WORDS} | show me the changes | start a new branch;
`;
/** Keeps a list of what it is given, and has espeak-ng say it into a file. A long story lasts until it is stopped. */
const SPEAKER = `read -r text; echo "$text" | espeak-ng --stdin -w ~/reply.wav; echo "$text" >> ~/said
case $text in *story*) sleep 600; esac`;

/** Gives the flags that play the words over and over, so that a long enough press has them whole. */
function prepareMicrophone({ home }: App) {
  const [spoken, padded] = [join(home, 'spoken.wav'), join(home, 'microphone.wav')];
  execFileSync('espeak-ng', ['-v', 'en-us', '-s', '140', '-w', spoken, WORDS]);
  execFileSync('sox', [spoken, '-r', '48000', padded, 'pad', '0.3', '0.5']);
  writeFileSync(join(home, 'requests.jsgf'), GRAMMAR);
  return ['--use-fake-device-for-media-stream', `--use-file-for-fake-audio-capture=${padded}`];
}

/** Gives a count of the microphone's tracks that are open. */
async function watchMicrophone({ page }: App) {
  const tracks = await page.evaluateHandle(() => {
    const all: MediaStreamTrack[] = [];
    const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
    navigator.mediaDevices.getUserMedia = async (wanted) => {
      const stream = await open(wanted);
      all.push(...stream.getTracks());
      return stream;
    };
    return all;
  });
  return () => tracks.evaluate((all) => all.filter(({ readyState }) => readyState === 'live').length);
}

const scene = story(async ({ app, withModel }) => {
  const { model, project } = await withModel();
  const telling = new Pause();
  model
    .on('EARLIER', { text: 'An old reply.' })
    .on('STORY', { text: 'A long story. It goes on. ' }, { pause: telling }, { text: 'The end.' })
    .on(
      WORDS,
      { text: 'Running them.' },
      { tool: 'Bash', input: { command: 'touch ran && echo 12 passed' } },
      {
        text: 'All **twelve** pass. Try:\n\n```sh\nnpm test\n```\n\nSee [the report](https://example.com/r).',
      },
    );
  app.writeSettings({ 'voice.speaker': ['no-such-voice'] });
  await app.launch({ flags: prepareMicrophone(app) });
  const { page } = app;
  const { keyboard } = page;
  const id = await openConversation(app, 'Claude Code', project, 'EARLIER');
  const { approval, composer, log, status } = conversationOf(app, id);
  const view = page.getByRole('region', { name: 'Voice mode', exact: true });
  const state = view.locator('.voice-state output');
  const turn = view.getByRole('log', { name: 'This turn' });
  const files = app.pane(id).locator('[data-panel=files]');
  const microphones = await watchMicrophone(app);
  const saidFile = join(app.home, 'said');
  const said = () => (existsSync(saidFile) ? readFileSync(saidFile, 'utf8').trim().split('\n') : []);
  await expect(log).toContainText('An old reply.');
  await status('done');
  await composer.fill('half a thought');
  await app.choose('Show Files Panel');
  await expect(files).toBeVisible();
  return {
    app,
    page,
    keyboard,
    project,
    id,
    approval,
    composer,
    view,
    state,
    turn,
    files,
    microphones,
    said,
  };
});

test('voice mode says what is missing, and leads to the settings', async () => {
  const { app, page, keyboard, view, files } = scene();
  await page.getByRole('button', { name: 'Voice mode' }).click();
  await expect(files).toBeHidden();
  await expect(files).toBeAttached();
  const help = view.getByRole('region', { name: 'Set up voice mode' });
  await expect(help).toContainText(/No transcriber is set.*whisper-cli.*"no-such-voice" is not installed/);
  await inspect(page, 'voice-setup', '.voice');
  await help.getByRole('button', { name: 'Voice settings' }).click();
  await expect(page.getByLabel('Transcriber', { exact: true })).toBeVisible();
  await keyboard.press('Escape');
  app.writeSettings({
    'voice.transcriber': ['pocketsphinx_continuous', '-infile', '{file}', '-jsgf', '~/requests.jsgf'],
    'voice.speaker': ['sh', '-c', SPEAKER],
  });
  await expect(help).toHaveCount(0);
});

test('the camera stays refused', async () => {
  const { page } = scene();
  const camera = () => navigator.mediaDevices.getUserMedia({ audio: true, video: true }).catch(String);
  expect(await page.evaluate(camera)).toContain('NotAllowedError');
});

test('a press that is cancelled releases the microphone', async () => {
  const { page, keyboard, view, state, microphones } = scene();
  await keyboard.down('Space');
  await expect(state).toHaveText('Listening');
  expect(await microphones()).toBe(1);
  await page.evaluate(() => dispatchEvent(new Event('blur')));
  await keyboard.up('Space');
  await expect(view).toContainText('nothing was sent');
  expect(await microphones()).toBe(0);
});

test('words spoken while Space is held reach the agent', async () => {
  const { page, keyboard, view, turn, microphones } = scene();
  await keyboard.down('Space');
  // The key repeats.
  await keyboard.down('Space');
  await expect(view.getByRole('button', { name: 'Hold to talk' })).toHaveAttribute('style', /level: 0\.\d/);
  await inspect(page, 'voice-listening', '.voice');
  await expect(view.getByRole('timer')).toHaveText(/^([6-9]|\d\d) s/, { timeout: 60_000 });
  await keyboard.up('Space');
  await expect(turn.getByRole('article', { name: 'Your message' })).toContainText(WORDS);
  expect(await microphones()).toBe(0);
});

test('an approval is shown and said', async () => {
  const { page, approval, view, state, said } = scene();
  await expect(approval).toContainText('touch ran');
  await expect
    .poll(said)
    .toEqual(['Running them.', expect.stringMatching(/^Approval needed: .*run a command/)]);
  await expect(state).toHaveText('Waiting for your answer');
  await expect(view.locator('.voice-window').getByRole('listitem')).toHaveText(/12 passedwaiting$/);
  await inspect(page, 'voice-approval', '.voice');
});

test('once the command is allowed, the reply is said without its code', async () => {
  const { app, keyboard, project, approval, state, turn, said } = scene();
  await expect(approval.getByRole('button', { name: 'Allow' })).toBeEnabled();
  await app.shortcut('L');
  await expect(approval.getByRole('button', { name: 'Allow' })).toBeFocused();
  await keyboard.press('Space');
  await expect(turn).toContainText('npm test');
  await expect.poll(() => said().slice(2)).toEqual(['All twelve pass.', 'Try:', 'See the report.']);
  await expect(state).toHaveText('Ready');
  expect(existsSync(join(project, 'ran'))).toBe(true);
});

test('the Commands window has popped up, toggles with T, and opens from a card', async () => {
  const { page, keyboard, view, turn } = scene();
  const commands = view.getByRole('region', { name: 'Commands', exact: true });
  await expect(commands).toContainText(/touch ran.*12 passed.*12 passed/s);
  await inspect(page, 'voice-commands', '.voice');
  await keyboard.press('t');
  await expect(commands).toHaveCount(0);
  await keyboard.press('t');
  await commands.getByRole('button', { name: 'Close Commands' }).click();
  await expect(commands).toHaveCount(0);
  await turn.getByRole('button', { name: 'Show in Terminal' }).click();
  await expect(commands).toBeVisible();
});

test('talking stops the voice, and Stop ends the turn', async () => {
  const { app, page, keyboard, id, view, state, said } = scene();
  await app.owner.post(`panes/${id}/messages`, { text: 'STORY' });
  await expect.poll(() => said().slice(5)).toEqual(['A long story.']);
  await expect(state).toHaveText('Speaking');
  await view.getByRole('button', { name: 'Hold to talk' }).hover();
  await page.mouse.down();
  await expect(state).toHaveText('Listening');
  await keyboard.press('Escape');
  await page.mouse.up();
  await expect(state).toHaveText('Working');
  await keyboard.press('s');
  await expect(state).toHaveText('Ready');
  expect(said().slice(5)).toEqual(['A long story.']);
});

test('leaving voice mode brings the panels and the draft back', async () => {
  const { keyboard, composer, files, microphones } = scene();
  await keyboard.press('Escape');
  await expect(files).toBeVisible();
  await expect(composer).toHaveValue('half a thought');
  await expect(composer).toBeFocused();
  expect(await microphones()).toBe(0);
});
