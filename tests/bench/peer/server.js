// A boardgame.io server of the three-move game, as a child of play.js.
// Its argument, if any, is a PostgreSQL connection as JSON: host, port, user and dbname.
'use strict';
process.env.NODE_ENV = 'production'; // leaves out its development checks
const { Server } = require('boardgame.io/server');

const even = {
  name: 'even',
  setup: () => ({ digits: [] }),
  moves: { say: { client: false, move: ({ G }, digit) => void G.digits.push(digit) } },
  turn: { minMoves: 1, maxMoves: 1 },
  endIf: ({ G: { digits } }) =>
    digits.length === 3 && { winner: String((digits[0] + digits[1] + digits[2]) % 2) },
  disableUndo: true,
};

function openStore({ host, port, user, dbname }) {
  const { PostgresStore } = require('bgio-postgres');
  return new PostgresStore({ host, port, username: user, database: dbname, logging: false });
}

async function main(connection) {
  const db = connection && openStore(JSON.parse(connection));
  const server = Server({ games: [even], origins: false, db });
  const running = await server.run({ port: { host: '127.0.0.1', port: 0 } });
  process.once('disconnect', () => process.exit());
  process.send(running.appServer.address().port);
}

main(process.argv[2]);
