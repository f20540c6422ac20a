// A thread of check. It reads strace's account of each connect, and kills a process whose connection would leave the machine.
import { constants, openSync } from 'node:fs';
import { BlockList, isIPv6, Socket } from 'node:net';
import { parentPort, workerData } from 'node:worker_threads';

const DNS_PORTS = [53, 853];
/** strace prints this much before it lets the call begin. A UDP socket sends nothing by connecting, and name look-ups use them. */
const CONNECT =
  /(\d+) +connect\(\d+<(?!UDP|PING)[^{\n]*\{sa_family=AF_INET6?, sin6?_port=htons\((\d+)\)[^"\n]*"([^"]+)"/g;

const familyOf = (host) => (isIPv6(host) ? 'ipv6' : 'ipv4');
const allowed = workerData.allowed.map(({ host, port }) => {
  const addresses = new BlockList();
  if (host === '127.0.0.1') addresses.addSubnet('127.0.0.0', 8);
  else addresses.addAddress(host, familyOf(host));
  return { addresses, port };
});
const isAllowed = (host, port) =>
  DNS_PORTS.includes(port) ||
  allowed.some((place) => (place.port ?? port) === port && place.addresses.check(host, familyOf(host)));

let unread = '';
// Open for writing too, so that it neither waits for strace nor ends with it.
const fd = openSync(workerData.pipe, constants.O_RDWR | constants.O_NONBLOCK);
new Socket({ fd, writable: false }).on('data', (chunk) => {
  const text = unread + chunk.toString('latin1');
  let end = text.lastIndexOf('\n') + 1;
  for (const { 0: call, 1: thread, 2: port, 3: host, index } of text.matchAll(CONNECT)) {
    end = Math.max(end, index + call.length);
    if (isAllowed(host, Number(port))) continue;
    // First, so that check hears why before it hears of the death.
    parentPort.postMessage({ host: host.replace(/^::ffff:/, ''), port: Number(port) });
    try {
      process.kill(Number(thread), 'SIGKILL');
    } catch {
      // It has ended already.
    }
  }
  unread = text.slice(end);
});
parentPort.postMessage('ready');
