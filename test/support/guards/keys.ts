// Keys of the right shapes that open nothing. They are made at run time, so that this repository holds none.
import { generateKeyPairSync, randomInt } from 'node:crypto';

const UPPER = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567';
const MIXED = `${UPPER}abcdefghijklmnopqrstuvwxyz`;

const random = (length: number, from = MIXED) =>
  Array.from({ length }, () => from[randomInt(from.length)]).join('');

export const githubToken = () => `ghp_${random(36)}`;

export const privateKey = (passphrase?: string) =>
  generateKeyPairSync('ed25519')
    .privateKey.export({
      type: 'pkcs8',
      format: 'pem',
      ...(passphrase && { cipher: 'aes-128-cbc', passphrase }),
    })
    .toString();

export const commonKeys = (): Record<string, string> => ({
  awsId: `AKIA${random(16, UPPER)}`,
  awsSecret: `aws_secret_access_key = ${random(40)}`,
  github: githubToken(),
  githubFine: `github_pat_${random(22)}_${random(59)}`,
  slack: `xoxb-${random(12, '123456789')}-${random(13, '123456789')}-${random(24)}`,
  openai: `sk-${random(20)}T3BlbkFJ${random(20)}`,
  openaiProject: `sk-proj-${random(120)}`,
  anthropic: `sk-ant-api03-${random(93)}AA`,
  npm: `npm_${random(36)}`,
  stripe: `sk_live_${random(24)}`,
  google: `AIza${random(35)}`,
  pem: privateKey(),
  pemEncrypted: privateKey('a passphrase'),
  pemInJson: JSON.stringify({ private_key: privateKey() }),
});
