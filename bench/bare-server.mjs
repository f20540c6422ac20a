// The ceiling: node:http reads the body and gives a canned answer, at once or after a delay.
import { createServer } from 'node:http';

const [port, answer, delayMs] = process.argv.slice(2);
createServer((request, response) => {
  const send = () => response.setHeader('Content-Type', 'application/json').end(answer);
  request.resume().on('end', delayMs ? () => setTimeout(send, Number(delayMs)) : send);
}).listen(Number(port), '127.0.0.1');
