const fs = require("fs");
const folder = fs.mkdtempSync(require("os").tmpdir() + "/work");
fs.writeFileSync(`${folder}/a`, "text");
fs.copyFileSync(`${folder}/a`, "b");
fs.unlinkSync(`${folder}/a`);
fs.rmdirSync(folder);
console.log(process.memoryUsage().rss > 0, fs.existsSync(folder), fs.readFileSync("b", "utf8"));
