import { createHash, X509Certificate } from 'node:crypto';
import { join } from 'node:path';
import { execa } from 'execa';
import { certificatesIn } from '../server/http/tls/credentials.ts';

/** Java's customary password. A trust store holds nothing secret. */
const PASSWORD = 'changeit';
const JKS_MAGIC = 0xfeedfeed;
const JKS_VERSION = 2;
const TRUSTED_CERTIFICATE_TAG = 2;
/** The format hashes these very words between the password and the contents. */
const JKS_SALT = 'Mighty Aphrodite';
const KEYTOOL_TIMEOUT_MS = 20_000;

/** What this machine's Java trusts: the store named in `JAVA_TOOL_OPTIONS`, or its own. Empty if it cannot be asked. */
export async function trustedByJava(env: NodeJS.ProcessEnv): Promise<string[]> {
  const options = (env.JAVA_TOOL_OPTIONS?.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((option) =>
    option.replace(/(["'])(.*?)\1/g, '$2'),
  );
  const property = (name: string): string | undefined => {
    const prefix = `-Djavax.net.ssl.${name}=`;
    return options.findLast((option) => option.startsWith(prefix))?.slice(prefix.length);
  };
  const store = property('trustStore');
  const { stdout } = await execa(
    env.JAVA_HOME ? join(env.JAVA_HOME, 'bin', 'keytool') : 'keytool',
    ['-list', '-rfc', ...(store ? ['-keystore', store] : ['-cacerts']), '-storepass:env', 'STORE_PASSWORD'],
    {
      env: { ...env, JAVA_TOOL_OPTIONS: undefined, STORE_PASSWORD: property('trustStorePassword') ?? PASSWORD },
      extendEnv: false,
      stdin: 'ignore',
      timeout: KEYTOOL_TIMEOUT_MS,
      reject: false,
    },
  );
  return certificatesIn(stdout ?? '');
}

/** Java's options, followed by those that make it use this store. Of two values for a property, the later wins. */
export function withTrustStore(options: string | undefined, file: string): string {
  const ours = [`trustStore="${file}"`, 'trustStoreType=JKS', `trustStorePassword=${PASSWORD}`];
  return [options ?? '', ...ours.map((property) => `-Djavax.net.ssl.${property}`)].join(' ').trim();
}

/** A trust store in the JKS format, which every Java reads and which takes no Java to write. */
export function trustStore(certificates: string[]): Buffer {
  const entries = certificates.flatMap((pem, index) => {
    const { raw } = new X509Certificate(pem);
    const createdAt = Buffer.alloc(8);
    return [uint(TRUSTED_CERTIFICATE_TAG), ...text(`ca-${index}`), createdAt, ...text('X.509'), uint(raw.length), raw];
  });
  const contents = Buffer.concat([uint(JKS_MAGIC), uint(JKS_VERSION), uint(certificates.length), ...entries]);
  const password = Buffer.from(PASSWORD, 'utf16le').swap16();
  return Buffer.concat([contents, createHash('sha1').update(password).update(JKS_SALT).update(contents).digest()]);
}

function uint(value: number, bytes = 4): Buffer {
  const buffer = Buffer.alloc(bytes);
  buffer.writeUIntBE(value, 0, bytes);
  return buffer;
}

function text(ascii: string): Buffer[] {
  return [uint(ascii.length, 2), Buffer.from(ascii)];
}
