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

const NOT_CODE = /\.(md|txt|csv|json|xml|ya?ml|toml|html?|in|out)$|(^|\/)(makefile|readme)$/i;

export function modeOf(language, path = "") {
  if (NOT_CODE.test(path)) return "ace/mode/text";
  return `ace/mode/${MODES[language] ?? "text"}`;
}
