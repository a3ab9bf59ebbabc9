import { Engine } from "pentad";

const engine = await Engine.create();
const { best_move, lines } = await engine.analyse({ moves: "h8i9", rule: "renju", nodes: 2000 });
console.log(best_move, lines[0]?.score.win_chance);
