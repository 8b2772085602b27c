export { Playground } from "./page/playground.js";
