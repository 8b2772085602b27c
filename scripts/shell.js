import { execFileSync, spawnSync } from "node:child_process";
import { delimiter, join } from "node:path";

export const root = join(import.meta.dirname, "..");

/**
 * Runs a command in the checkout, and throws if it fails.
 * @param {string} command
 * @param {string[]} args
 * @param {Record<string, string>} [env]
 */
export function run(command, args, env = {}) {
  execFileSync(command, args, { cwd: root, stdio: "inherit", env: { ...process.env, ...env } });
}

/**
 * What a command prints, or nothing if it is missing or fails.
 * @param {string} command
 * @param {string[]} args
 * @returns {string}
 */
export function outputOf(command, args) {
  const { status, stdout } = spawnSync(command, args, { cwd: root, encoding: "utf8" });
  return status === 0 ? stdout.trim() : "";
}

/**
 * Runs a development dependency's command.
 * @param {string} packageName
 * @param {string} command
 * @param {string[]} args
 */
export function runNodeTool(packageName, command, args) {
  run(process.execPath, [join(root, "node_modules", packageName, "bin", command), ...args]);
}

/** @param {string} folder */
export function putFirstOnPath(folder) {
  process.env.PATH = `${folder}${delimiter}${process.env.PATH}`;
}
