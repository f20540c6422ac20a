// Run under `unshare -n`: a made-up production server on a second address of this namespace's own loopback device.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { execa } from 'execa';

await execa('sh', ['-c', 'ip link set lo up && ip address add 192.0.2.7/32 dev lo']);
let bytes = 0;
const production = createServer((socket) => {
  socket.on('error', () => {});
  socket.on('data', ({ length }) => {
    bytes += length;
    socket.end('HTTP/1.1 200 OK\r\nContent-Length: 0\r\nConnection: close\r\n\r\n');
  });
}).listen(8080, '192.0.2.7');
await once(production, 'listening');
const { exitCode, all } = await execa(process.execPath, process.argv.slice(2), { reject: false, all: true });
production.close();
console.log(JSON.stringify({ exitCode, bytes, said: all.replace(/\s+/g, ' ') }));
