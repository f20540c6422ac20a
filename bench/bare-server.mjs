// The ceiling: node:http reads the body and gives a canned answer.
import { createServer } from 'node:http';

const [port, answer] = process.argv.slice(2);
createServer((request, response) => {
  request.resume().on('end', () => response.setHeader('Content-Type', 'application/json').end(answer));
}).listen(Number(port), '127.0.0.1');
