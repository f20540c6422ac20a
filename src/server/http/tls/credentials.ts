import { createPrivateKey, X509Certificate } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { createSecureContext } from 'node:tls';
import { orNull } from '../../../base/common/or-null.ts';
import { InputError, messageOf } from '../../../base/input/input-error.ts';
import { printable } from '../../../base/input/printable.ts';
import { isoTime, wallMs } from '../../../base/time/real-time.ts';

const MAX_FILE_BYTES = 1024 * 1024;

/** What a server needs for TLS, in PEM. One set can serve any number of simulators. */
export interface Credentials {
  cert: string;
  key: string;
  /** The authority for clients to trust. Of the user's own chain, its root if the file has that. */
  ca?: string;
}

/** Reads `--cert` and `--key`, and sees that they can be served. */
export function readCredentials(certFile: string, keyFile: string): Credentials {
  const noCertificate = 'holds no readable certificate. Give a PEM file, with "BEGIN CERTIFICATE" in it.';
  const blocks = certificatesIn(readText('--cert', certFile));
  const chain = orNull(() => blocks.map((pem) => new X509Certificate(pem))) ?? [];
  const [leaf, root] = [chain[0], chain.at(-1)];
  if (!leaf || !root) throw refusal('--cert', certFile, noCertificate);
  const [fromMs, toMs] = [Date.parse(leaf.validFrom), Date.parse(leaf.validTo)];
  const instead = 'or use --https alone, which makes its own.';
  if (toMs < wallMs()) throw refusal('--cert', certFile, `expired at ${isoTime(toMs)}. Renew it, ${instead}`);
  if (fromMs > wallMs()) throw refusal('--cert', certFile, `is not valid until ${isoTime(fromMs)}. Wait, ${instead}`);

  const key = readText('--key', keyFile);
  const noKey = key.includes('ENCRYPTED')
    ? 'has a passphrase. Remove it with: openssl pkey -in FILE -out NEW_FILE'
    : 'holds no readable private key. Give a PEM file, with "PRIVATE KEY" in it.';
  const privateKey = orNull(() => createPrivateKey({ key, passphrase: '' }));
  if (!privateKey) throw refusal('--key', keyFile, noKey);
  const mismatch = `is not the key of the first certificate in ${certFile}. Give the pair that were made together.`;
  if (!leaf.checkPrivateKey(privateKey)) throw refusal('--key', keyFile, mismatch);
  const cert = blocks.join('');
  try {
    createSecureContext({ cert, key });
  } catch (error) {
    throw refusal('--cert', certFile, `cannot be served (${messageOf(error)}). Make another, ${instead}`);
  }
  return { cert, key, ca: root.verify(root.publicKey) ? blocks.at(-1) : undefined };
}

/** Each certificate in some PEM text, with plain line ends. */
export function certificatesIn(text: string): string[] {
  const blocks = text.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];
  return blocks.map((block) => `${plainLines(block)}\n`);
}

function plainLines(text: string): string {
  return text
    .split(/[\r\n]/)
    .map((line) => line.trim())
    .filter(Boolean)
    .join('\n');
}

function readText(flag: string, file: string): string {
  try {
    const stats = statSync(file);
    if (stats.size > MAX_FILE_BYTES) throw new Error('it is over 1 MiB');
    if (stats.isCharacterDevice()) throw new Error('it is a device');
    const bytes = readFileSync(file);
    // PowerShell's > writes UTF-16.
    return plainLines(bytes.toString(bytes[0] === 0xff ? 'utf16le' : 'utf8'));
  } catch (error) {
    throw refusal(flag, file, `cannot be read (${messageOf(error)}). Name a PEM file.`);
  }
}

function refusal(flag: string, file: string, problem: string): InputError {
  return new InputError(printable(`${flag}: ${file} ${problem}`));
}
