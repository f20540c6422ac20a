import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { rootCertificates } from 'node:tls';
import { certificatesIn } from '../server/http/tls/credentials.ts';
import { trustedByJava, trustStore, withTrustStore } from './java-trust.ts';

/** Where Debian, Red Hat, SUSE, and Alpine, macOS and the BSDs keep their roots. */
const SYSTEM_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
];

/**
 * The variables that make Node, Python, curl, Go and Java trust an authority, besides what they trust under `env`.
 * They name files that this writes in `folder`. It asks Java for its roots, which is slow, so call it once for a run.
 */
export async function trustEnv(
  ca: string,
  folder: string,
  env: NodeJS.ProcessEnv = process.env,
): Promise<Record<string, string>> {
  const save = (name: string, content: string | Buffer): string => {
    const file = resolve(folder, name);
    writeFileSync(file, content);
    return file;
  };
  const withOurs = (trusted: string[]): string[] => [...new Set([...trusted, ...certificatesIn(ca)])];
  // Node's roots are Mozilla's, as are those that requests and httpx bring with them.
  const usual = [...certificatesAt(SYSTEM_BUNDLES.find(existsSync)), ...certificatesIn(rootCertificates.join('\n'))];
  const bundle = (name: string, inUse: string | undefined, otherwise = usual, more: string[] = []): string =>
    save(name, withOurs([...(inUse ? certificatesAt(inUse) : otherwise), ...more]).join(''));
  // Given a file, curl and httpx no longer look in these folders.
  const inFolders = (env.SSL_CERT_DIR ?? '').split(delimiter).filter(Boolean).flatMap(certificatesAt);
  const javaRoots = await trustedByJava(env);
  const javaStore = save('java.jks', trustStore(withOurs(javaRoots.length > 0 ? javaRoots : usual)));

  return {
    NORYO_SIM_CA_FILE: save('ca.pem', ca),
    // Node alone adds its file to the usual roots. Each of the others replaces them.
    NODE_EXTRA_CA_CERTS: bundle('node.pem', env.NODE_EXTRA_CA_CERTS, []),
    SSL_CERT_FILE: bundle('openssl.pem', env.SSL_CERT_FILE, usual, inFolders),
    REQUESTS_CA_BUNDLE: bundle('requests.pem', env.REQUESTS_CA_BUNDLE || env.CURL_CA_BUNDLE),
    CURL_CA_BUNDLE: bundle('curl.pem', env.CURL_CA_BUNDLE || env.SSL_CERT_FILE, usual, inFolders),
    JAVA_TOOL_OPTIONS: withTrustStore(env.JAVA_TOOL_OPTIONS, javaStore),
  };
}

/** The certificates in a file, or in a folder's files. What we cannot read, the client could not have trusted either. */
function certificatesAt(path: string | undefined): string[] {
  if (path === undefined) return [];
  try {
    if (statSync(path).isFile()) return certificatesIn(readFileSync(path, 'utf8'));
    const files = readdirSync(path, { withFileTypes: true }).filter((entry) => !entry.isDirectory());
    return files.flatMap(({ name }) => certificatesAt(join(path, name)));
  } catch {
    return [];
  }
}
