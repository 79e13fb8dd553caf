// Sets Ace up, and names its mode for each language id.

const MODES = {
  c: "c_cpp",
  cpp: "c_cpp",
  go: "golang",
  java: "java",
  javascript: "javascript",
  kotlin: "kotlin",
  pascal: "pascal",
  pypy3: "python",
  python3: "python",
  rust: "rust",
};

ace.config.set("useStrictCSP", true);
ace.config.set("basePath", new URL("../vendor/ace", import.meta.url).href);

export function modeOf(language) {
  return `ace/mode/${MODES[language] ?? "text"}`;
}
