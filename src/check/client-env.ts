import { credentialFor, DEFAULT_SCOPE } from '../contract/credential.ts';

/** What a client needs in its environment to reach the simulator at `url`. */
export function clientEnv(url: string): Record<string, string> {
  const host = new URL(url).hostname.replace(/^\[|\]$/g, '');
  const { no_proxy: lower, NO_PROXY: upper } = process.env;
  return {
    NORYO_BASE_URL: url,
    NORYO_API_KEY: credentialFor(DEFAULT_SCOPE),
    // Libraries differ in which of the two they read first.
    no_proxy: withHost(lower || upper, host),
    NO_PROXY: withHost(upper || lower, host),
  };
}

/** `*` means every host only when it stands alone. A client with a fixed URL may call the simulator `localhost`. */
function withHost(list: string | undefined, host: string): string {
  return list?.trim() === '*' ? '*' : [list, host, 'localhost'].filter(Boolean).join(',');
}
