const TOKEN = /--.*|'(?:\\[^]|[^'\\])*'|"(?:\\[^]|[^"\\])*"|`[^`]*`|[^]/g;

/**
 * A script's statements, without comments. A backslash escapes inside quotes.
 * @param {string} script
 */
export function statements(script) {
  const found = [""];
  for (const [token] of script.matchAll(TOKEN)) {
    if (token === ";") found.push("");
    else if (!token.startsWith("--")) found[found.length - 1] += token;
  }
  return found.map((sql) => sql.trim()).filter(Boolean);
}
