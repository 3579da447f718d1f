// node play.js TABLES [CONNECTION]: boardgame.io's games a second and the time of a move, as JSON.
// This is its best case: each table keeps two sockets, and there is no lobby and no credential.
'use strict';
const assert = require('node:assert');
const { fork } = require('node:child_process');
const { once } = require('node:events');
const { io } = require('socket.io-client');

const WARM_UP_MS = 3000;
const MEASURE_MS = 5000;
const MOVERS = [0, 1, 0];

let matches = 0;

async function sitDown(port) {
  const options = { transports: ['websocket'], forceNew: true, reconnection: false };
  const socket = io(`http://127.0.0.1:${port}/even`, options);
  await hear(socket, 'connect');
  return socket;
}

// Resolves to the state that comes with the event.
function hear(socket, event) {
  return new Promise((resolve) => socket.once(event, (_match, state) => resolve(state)));
}

async function playGame(seats, moveTimes) {
  const match = `match-${++matches}`;
  for (const [player, socket] of seats.entries()) {
    socket.emit('sync', match, `${player}`, undefined, seats.length); // the first makes the match
    await hear(socket, 'sync');
  }
  let sum = 0;
  let state;
  for (const player of MOVERS) {
    const digit = Math.floor(10 * Math.random());
    const payload = { type: 'say', args: [digit], playerID: `${player}` };
    const news = seats.map((socket) => hear(socket, 'update'));
    const began = performance.now();
    seats[player].emit('update', { type: 'MAKE_MOVE', payload }, state?._stateID ?? 0, match, `${player}`);
    state = await news[player];
    moveTimes.push(performance.now() - began);
    await news[1 - player];
    sum += digit;
  }
  assert.strictEqual(state.ctx.gameover.winner, `${sum % 2}`);
}

async function playFor(tables, milliseconds) {
  const moveTimes = [];
  const began = performance.now();
  const keepPlaying = async (seats) => {
    while (performance.now() < began + milliseconds) await playGame(seats, moveTimes);
  };
  await Promise.all(tables.map(keepPlaying));
  const seconds = (performance.now() - began) / 1000;
  return { games_per_second: moveTimes.length / MOVERS.length / seconds, move_ms: moveTimes };
}

async function main([count, ...connection]) {
  const server = fork(`${__dirname}/server.js`, connection, { stdio: ['ignore', 2, 2, 'ipc'] });
  const [port] = await once(server, 'message');
  const tables = [];
  while (tables.length < Number(count)) tables.push([await sitDown(port), await sitDown(port)]);
  await playFor(tables, WARM_UP_MS);
  console.log(JSON.stringify(await playFor(tables, MEASURE_MS)));
  for (const socket of tables.flat()) socket.close();
  server.disconnect();
}

main(process.argv.slice(2));
