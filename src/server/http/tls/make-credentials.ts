// These libraries are slow to load, so import this file only once it is needed.
import 'reflect-metadata';
import { KeyObject, randomBytes, webcrypto } from 'node:crypto';
import { isIP } from 'node:net';
import { domainToASCII } from 'node:url';
import { AsnConvert } from '@peculiar/asn1-schema';
import {
  GeneralName,
  GeneralSubtree,
  GeneralSubtrees,
  id_ce_nameConstraints,
  NameConstraints,
} from '@peculiar/asn1-x509';
import * as x509 from '@peculiar/x509';
import { DAY_MS } from '../../../base/time/duration.ts';
import { wallMs } from '../../../base/time/real-time.ts';
import type { Credentials } from './credentials.ts';

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const LOOPBACK = ['localhost', '127.0.0.1', '::1'];
const LIFETIME_MS = 365 * DAY_MS;
const { subtle } = webcrypto;
/** Node 20 refuses an `ArrayBuffer` from Jest's jsdom, but takes a view of one. */
const crypto = {
  getRandomValues: webcrypto.getRandomValues.bind(webcrypto),
  subtle: {
    exportKey: subtle.exportKey.bind(subtle),
    digest: (algorithm: string, data: ArrayBuffer) => subtle.digest(algorithm, new Uint8Array(data)),
    sign: (algorithm: string, key: webcrypto.CryptoKey, data: ArrayBuffer) =>
      subtle.sign(algorithm, key, new Uint8Array(data)),
  },
} as Parameters<typeof x509.X509CertificateGenerator.create>[1];

/** Makes a new authority, and a certificate from it for loopback and `host`. The authority's key is not kept. */
export async function makeCredentials(host = '127.0.0.1'): Promise<Required<Credentials>> {
  const own = isIP(host) ? host.replace(/%.*/, '') : domainToASCII(host);
  const names = [...new Set([...LOOPBACK, own])].filter((name) => !['', '0.0.0.0', '::'].includes(name));
  const [authorityKeys, keys] = await Promise.all([newKeys(), newKeys()]);
  // A name of its own, so that a client which trusts several never tries the wrong one.
  const issuer = `CN=noryo-sim authority ${randomBytes(4).toString('hex')}`;
  const sign = async (
    subject: string,
    { publicKey }: webcrypto.CryptoKeyPair,
    extensions: x509.Extension[],
  ): Promise<string> => {
    const certificate = await x509.X509CertificateGenerator.create(
      {
        subject,
        issuer,
        publicKey,
        signingKey: authorityKeys.privateKey,
        signingAlgorithm: ALGORITHM,
        notBefore: new Date(wallMs() - DAY_MS),
        notAfter: new Date(wallMs() + LIFETIME_MS),
        // Python's strict mode wants both key identifiers.
        extensions: [
          ...extensions,
          await x509.SubjectKeyIdentifierExtension.create(publicKey, false, crypto),
          await x509.AuthorityKeyIdentifierExtension.create(authorityKeys.publicKey, false, crypto),
        ],
      },
      crypto,
    );
    return `${certificate.toString('pem')}\n`;
  };

  const ca = await sign(issuer, authorityKeys, [
    new x509.BasicConstraintsExtension(true, 0, true),
    new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
    validOnlyFor(names),
  ]);
  const cert = await sign('CN=localhost', keys, [
    new x509.BasicConstraintsExtension(false, undefined, true),
    new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
    new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
    new x509.SubjectAlternativeNameExtension(names.map((value) => ({ type: isIP(value) ? 'ip' : 'dns', value }))),
  ]);
  return { ca, cert, key: KeyObject.from(keys.privateKey).export({ type: 'pkcs8', format: 'pem' }).toString() };
}

function newKeys(): Promise<webcrypto.CryptoKeyPair> {
  return subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);
}

function validOnlyFor(names: string[]): x509.Extension {
  const subtrees = names.map((name) => {
    const base = isIP(name) ? { iPAddress: `${name}/${isIP(name) === 4 ? 32 : 128}` } : { dNSName: name };
    return new GeneralSubtree({ base: new GeneralName(base) });
  });
  const constraints = new NameConstraints({ permittedSubtrees: new GeneralSubtrees(subtrees) });
  return new x509.Extension(id_ce_nameConstraints, true, AsnConvert.serialize(constraints));
}
