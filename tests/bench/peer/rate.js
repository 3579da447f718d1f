// node rate.js FILE: the seconds that one pass of openskill takes over a CSV file of winners and
// losers, who are numbers. Reading the file is not timed.
'use strict';
const { readFileSync } = require('node:fs');
const { rate, rating } = require('openskill');

const [, ...lines] = readFileSync(process.argv[2], 'latin1').trimEnd().split('\n');
const winners = Int32Array.from(lines, (line) => parseInt(line, 10));
const losers = Int32Array.from(lines, (line) => parseInt(line.slice(line.indexOf(',') + 1), 10));
lines.length = 0;
const highest = (numbers) => numbers.reduce((a, b) => Math.max(a, b));
const ratings = Array.from({ length: Math.max(highest(winners), highest(losers)) + 1 }, () => rating());

const began = performance.now();
winners.forEach((winner, i) => {
  const loser = losers[i];
  [[ratings[winner]], [ratings[loser]]] = rate([[ratings[winner]], [ratings[loser]]]);
});
console.log((performance.now() - began) / 1000);
